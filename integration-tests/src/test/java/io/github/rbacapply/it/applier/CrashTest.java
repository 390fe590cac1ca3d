package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.fixtures.RandomRbac;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.TemporaryBinding;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.RecordedRequest;
import io.github.rbacapply.testkit.StoppedException;
import io.kubernetes.client.openapi.ApiClient;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Stops each operation before and after every request, and loses the reply to every write. A new
 * applier knows only the cluster, so recovery is tried from each distinct state that a crash
 * leaves.
 */
class CrashTest extends ServerTest {
  enum Operation {
    CREATE,
    UPDATE,
    REPLACE,
    SELF_REPLACE,
    PRUNE,
    DELETE_ALL
  }

  private final List<List<RbacObject>> moments = new ArrayList<>();
  private boolean self;
  private RandomRbac world;
  private RbacApplier applier;
  private Bundle previous;
  private Bundle desired;
  private List<RbacObject> start;

  static Stream<Arguments> operations() {
    return Arrays.stream(Operation.values())
        .flatMap(
            operation ->
                Stream.of(true, false)
                    .filter(
                        owned ->
                            owned
                                || (operation != Operation.PRUNE
                                    && operation != Operation.DELETE_ALL))
                    .map(owned -> Arguments.of(operation, owned)));
  }

  @ParameterizedTest(name = "{0}, owned: {1}")
  @MethodSource("operations")
  void everyCrashIsRecovered(Operation operation, boolean owned) {
    prepare(operation, owned);
    Supplier<Report> run =
        () -> operation == Operation.DELETE_ALL ? applier.deleteAll() : applier.apply(desired);
    begin(start);
    List<String> notes = succeeds(run.get()).notes();
    List<RecordedRequest> requests = recorder.requests();
    List<RbacObject> end = current();

    var crashStates = new LinkedHashSet<List<RbacObject>>();
    for (int number = 1; number <= requests.size(); number++) {
      for (Fault stop : List.of(Fault.stopBefore(), Fault.stopAfter())) {
        begin(start);
        faults.onRequest(number).inject(stop);
        assertThatThrownBy(run::get).as("%s %d", stop, number).isInstanceOf(StoppedException.class);
        crashStates.add(current());
        assertLawsOnTheWayTo(end, notes);
      }
      if (requests.get(number - 1).isWrite()) {
        begin(start);
        faults.onRequest(number).inject(Fault.lostReply());
        succeeds(run.get());
        assertThat(faults.faulted()).hasSize(1);
        assertThat(current()).isEqualTo(end);
        assertLawsOnTheWayTo(end, notes);
      }
    }

    assertThat(crashStates)
        .hasSize(
            1
                + (int)
                    requests.stream()
                        .filter(request -> request.isWrite() && !request.isDryRun())
                        .count());
    for (List<RbacObject> crashed : crashStates) {
      for (Bundle next : followUps(operation)) {
        begin(crashed);
        assertRecovered(crashed, next, succeeds(applier.apply(next)), owned);
        assertIdempotent(applier, next);
      }
      if (owned) {
        begin(crashed);
        assertLawsOnTheWayTo(null, succeeds(applier.deleteAll()).notes());
        assertThat(unfixedNames(current()))
            .isEqualTo(operation == Operation.SELF_REPLACE ? ownAccessIn(crashed) : List.of());
      }
    }
  }

  /** A cleanup creates nothing, so while the caller's binding is gone its temporary ones stay. */
  private static List<String> ownAccessIn(List<RbacObject> crashed) {
    return unfixedNames(crashed).contains("b") ? List.of("b") : unfixedNames(crashed);
  }

  private static List<String> unfixedNames(List<RbacObject> state) {
    return state.stream()
        .map(object -> object.key().name())
        .filter(name -> !name.startsWith("fixed-"))
        .toList();
  }

  @AfterEach
  void removeTemporaries() {
    deleteTemporaries();
  }

  private void prepare(Operation operation, boolean owned) {
    world = new RandomRbac(0, ns, "other");
    // Each role manages RBAC and is weaker than the one before, so a caller that holds one can
    // always go on.
    create(
        managing("fixed-1", "pods", "secrets", "services"),
        managing("fixed-2", "pods", "secrets"),
        managing("fixed-3", "pods"));
    self = operation == Operation.SELF_REPLACE;
    ApiClient client =
        self
            ? cluster.asUser(ns + "-bo")
            : userWith(List.of(MANAGE_RBAC, Rule.onResource("", "*", "get")), ns);
    Bundle first =
        Bundle.of(
            Account.of(ns, "app"),
            reader(ns, "r", "pods", "secrets"),
            grant("b", "r", "ann"),
            grant("c", "r", "bo"));
    previous =
        switch (operation) {
          case CREATE -> Bundle.of();
          case REPLACE, SELF_REPLACE -> Bundle.of(grant("b", "fixed-1", "ann bo"));
          default -> first;
        };
    desired =
        switch (operation) {
          case CREATE -> first;
          case UPDATE ->
              Bundle.of(
                  Account.of(ns, "app"),
                  reader(ns, "r", "pods", "services"),
                  grant("b", "r", "bo"),
                  grant("c", "r", "ann"));
          case REPLACE, SELF_REPLACE -> Bundle.of(grant("b", "fixed-2", "ann bo"));
          case PRUNE -> Bundle.of(grant("d", "fixed-3", "ann"));
          case DELETE_ALL -> Bundle.of();
        };
    RbacApplier anyone = as(client).within(Scope.of(ns)).concurrency(1).build();
    applier = owned ? anyone.ownedBy(owner) : anyone;
    succeeds((owned ? admin().ownedBy(owner) : admin()).apply(previous));
    start = state(ns).stream().map(Laws::withForeignParts).toList();
    moments.add(state(ns));
    recorder.afterEach(
        request -> {
          if (request.isWrite() && !request.isDryRun()) {
            moments.add(stateAfter(request));
          }
        });
  }

  /** The same desired state, a changed one, the old one, and one that has forgotten the binding. */
  private List<Bundle> followUps(Operation operation) {
    Bundle changed = Bundle.of(grant("b", "fixed-3", "ann bo"));
    return operation == Operation.SELF_REPLACE
        ? List.of(desired, changed)
        : Stream.of(desired, changed, previous, Bundle.of(Account.of(ns, "unrelated")))
            .filter(bundle -> !bundle.isEmpty())
            .toList();
  }

  private void assertRecovered(
      List<RbacObject> crashed, Bundle next, Report report, boolean owned) {
    Laws.assertReached(next, current());
    assertLawsOnTheWayTo(null, report.notes());
    // With no owner, nothing shows that the bridge of a forgotten binding is ours.
    Laws.assertNoTemporaries(
        owned ? current() : Laws.withoutStrangers(current(), next, report.notes()));
    Set<ObjectKey> marked =
        Sets.intersection(Laws.keys(previous), owned ? Laws.keys(next) : Laws.keys(previous));
    Set<ObjectKey> survivors =
        crashed.stream()
            .map(
                object ->
                    TemporaryBinding.read(Stored.of(object))
                        .value()
                        .map(TemporaryBinding::target)
                        .filter(Laws.keys(next)::contains)
                        .orElse(object.key()))
            .collect(toSet());
    Laws.assertForeignPartsKept(Sets.intersection(marked, survivors), current());
    if (owned) {
      assertThat(
              current().stream()
                  .map(RbacObject::key)
                  .filter(key -> !key.name().startsWith("fixed-")))
          .containsExactlyInAnyOrderElementsOf(Laws.keys(next));
    }
  }

  /**
   * Checks the moments so far against the state that the call was heading for, or has reached if
   * that is null.
   */
  private void assertLawsOnTheWayTo(List<RbacObject> end, List<String> notes) {
    List<Set<String>> access =
        Stream.concat(moments.stream(), Stream.ofNullable(end)).map(world::access).toList();
    Laws.assertNoGap(access);
    Laws.assertNoExcess(access, notes);
  }

  /** A write changes one kind, so only that is read again. */
  private List<RbacObject> stateAfter(ApiRequest write) {
    return NAMESPACED.stream()
        .flatMap(
            kind ->
                kind.resource().equals(write.resource())
                    ? state(kind, ns)
                    : current().stream().filter(object -> object.key().kind() == kind))
        .toList();
  }

  private List<RbacObject> current() {
    return Iterables.getLast(moments);
  }

  /** Puts the namespace into {@code wanted}, and forgets all that went before. */
  private void begin(List<RbacObject> wanted) {
    List<RbacObject> found = current();
    if (!found.equals(wanted)) {
      found.stream()
          .filter(object -> !wanted.contains(object))
          .forEach(object -> delete(object.key()));
      wanted.stream().filter(object -> !found.contains(object)).forEach(this::create);
      // Other callers have their rights from a binding that stays, so only the roles matter.
      if (self || !rolesIn(found).equals(rolesIn(wanted))) {
        settle();
      }
    }
    faults.clear();
    recorder.clear();
    moments.clear();
    moments.add(wanted);
  }

  private static List<RbacObject> rolesIn(List<RbacObject> state) {
    return state.stream().filter(Role.class::isInstance).toList();
  }

  private Role managing(String name, String... resources) {
    Role role = reader(ns, name, resources);
    return role.withRules(Sets.union(role.rules(), Set.of(MANAGE_RBAC)));
  }

  private Binding grant(String name, String role, String users) {
    return binding(ns, name, role, users.replaceAll("\\w+", ns + "-$0"));
  }
}
