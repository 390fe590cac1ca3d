package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a call costs must not grow with the scope, or with the owners that share a binding. */
class ManyTenantsTest extends InformedTest {
  @Test
  void inAHundredNamespaces_requestsFollowTheChange_andEachWatchHasOneThread() {
    List<String> namespaces = Stream.generate(cluster::newNamespace).limit(100).toList();
    var threads = new AtomicInteger();
    informers =
        RbacInformers.on(OfficialClient.cluster(cluster.admin()))
            .within(Scope.of(namespaces))
            .ofManager(ns)
            .executor(
                task ->
                    new Thread(
                            () -> {
                              threads.incrementAndGet();
                              task.run();
                              threads.decrementAndGet();
                            })
                        .start())
            .start(told::add);
    mine = as(cluster.admin()).informers(informers).build().ownedBy(owner);
    await(() -> informers.isSynced() && threads.get() == 400, "one thread for each of 400 watches");

    Bundle rest =
        Bundle.of(
            namespaces.stream()
                .skip(1)
                .map(
                    namespace ->
                        Binding.of(
                            ObjectKey.roleBinding(namespace, "view"),
                            RoleRef.clusterRole("view"),
                            Subject.user("ann")))
                .toList());
    String first = namespaces.get(0);
    succeeds(mine.apply(rest.plus(app(first, "ann"))));
    assertThat(recorder.requests()).as("one for each object").hasSize(102);

    awaitSilence(rest.plus(app(first, "ann")));
    assertThat(succeeds(mine.apply(rest.plus(app(first, "bo")))).written()).hasSize(1);
    assertThat(recorder.requests()).hasSizeLessThanOrEqualTo(4);
  }

  @Test
  void sharedBinding_wakesOnlyTheOwnersThatAChangeConcerns() {
    startSynced(Scope.of(ns));
    for (String user : List.of("ann", "bo", "cy")) {
      awaitSilence(() -> join(user));
    }
    succeeds(join("di"));
    assertThat(named()).containsExactly("di");

    succeeds(as("di").deleteAll());
    assertThat(named()).containsExactly("di");

    patch(
        ObjectKey.roleBinding(ns, "shared"),
        "{\"subjects\":[{\"kind\":\"User\",\"name\":\"ann\"}]}");
    assertThat(named()).contains("bo", "cy");
  }

  @Test
  void sixteenThreads_takeTurnsAtASharedBinding() {
    startSynced(Scope.of(ns));
    awaitSilence(() -> join("first"));
    inParallel(
        16, thread -> IntStream.range(0, 4).forEach(i -> succeeds(join("u" + thread + "-" + i))));

    assertThat(stored(binding(ns, "shared", "r", "")).subjects()).hasSize(65);
    assertThat(recorder.requests()).hasSizeLessThanOrEqualTo(64 * 8);
    assertThat(recorder.writes())
        .filteredOn(request -> request.status() == 409)
        .hasSizeLessThan(16);
  }

  private RbacApplier as(String instance) {
    return mine.ownedBy(Owner.of(ns, instance)).withPolicy(p -> p.with(SubjectMode.SHARED));
  }

  private Report join(String user) {
    return as(user).apply(Bundle.of(binding(ns, "shared", "r", user)));
  }

  /** Returns who was named up to now. A marker's event comes after all earlier ones. */
  private Set<String> named() {
    Owner marker = Owner.of(ns, "marker-" + UUID.randomUUID());
    create(InhabitedTest.recorded(binding(ns, marker.instance(), "r", ""), marker));
    await(() -> told.contains(marker), "the marker");
    told.remove(marker);
    Set<String> instances = told.stream().map(Owner::instance).collect(toSet());
    told.clear();
    return instances;
  }
}
