package io.github.rbacapply.access;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.github.rbacapply.internal.catalog.Roles;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Who gains and who loses what between two sets of objects.
 *
 * <p>Access is compared by what it permits: renaming a binding, regrouping rules, or dropping a
 * grant that a group or a cluster-wide binding repeats is no change. Only the bindings given count,
 * so holders of a changed role through other bindings do not appear.
 *
 * <pre>{@code
 * System.out.println(AccessDiff.between(previousBundle.objects(), bundle.objects()));
 * }</pre>
 */
public final class AccessDiff {
  private static final int SUBJECTS_SHOWN = 5;

  private final List<AccessChange> gained;
  private final List<AccessChange> lost;

  private AccessDiff(List<AccessChange> gained, List<AccessChange> lost) {
    this.gained = gained;
    this.lost = lost;
  }

  /** Returns the difference, knowing the scopes of built-in resources only. */
  public static AccessDiff between(
      Collection<? extends RbacObject> before, Collection<? extends RbacObject> after) {
    return between(before, after, ResourceCatalog.builtIn());
  }

  /**
   * Returns the difference. What the catalogue knows to be cluster-scoped is not counted behind a
   * RoleBinding.
   *
   * <p>A role on one side only is taken not to exist on the other. The stored rules of an
   * aggregated role that no part in {@code before} explains are taken to come from other parts, and
   * to stay.
   *
   * @throws InvalidInputException if a RoleBinding has no namespace
   */
  public static AccessDiff between(
      Collection<? extends RbacObject> before,
      Collection<? extends RbacObject> after,
      ResourceCatalog catalog) {
    for (RbacObject object : Iterables.<RbacObject>concat(before, after)) {
      if (object.key().kind() == Kind.ROLE_BINDING && object.key().namespace().isEmpty()) {
        throw new InvalidInputException(
            object.key() + " has no namespace. Set a default with Bundle.withDefaultNamespace.");
      }
    }
    var was = Roles.stored(before);
    var is = Roles.stored(after);
    Predicate<ObjectKey> absent = key -> was.find(key).isEmpty() && is.find(key).isEmpty();
    Predicate<ObjectKey> newlyAggregated =
        key ->
            is.find(key)
                .filter(role -> role.isAggregated() && !selectsAsBefore(role, was))
                .isPresent();
    var old = new AccessBySubject(before, key -> rulesOf(key, was, was), absent, catalog);
    var now =
        new AccessBySubject(
            after, key -> rulesOf(key, is, was), absent.or(newlyAggregated), catalog);
    return new AccessDiff(now.beyond(old), old.beyond(now));
  }

  private static boolean selectsAsBefore(Role role, Roles before) {
    return before
        .find(role.key())
        .filter(old -> old.aggregation().equals(role.aggregation()))
        .isPresent();
  }

  private static Set<Rule> rulesOf(ObjectKey key, Roles side, Roles before) {
    var rules = new LinkedHashSet<Rule>();
    for (Role role : side.withParts(key)) {
      if (role.isAggregated() && selectsAsBefore(role, before)) {
        rules.addAll(fromOtherParts(role.key(), before));
      } else if (!role.isAggregated() || before.find(role.key()).isEmpty()) {
        rules.addAll(role.rules());
      }
    }
    return rules;
  }

  /** The control plane copies rules as they are written, so equality finds those of known parts. */
  private static Set<Rule> fromOtherParts(ObjectKey key, Roles roles) {
    var rules = new LinkedHashSet<>(roles.find(key).orElseThrow().rules());
    roles.withParts(key).stream()
        .filter(part -> !part.isAggregated())
        .forEach(part -> rules.removeAll(part.rules()));
    return rules;
  }

  /** Returns the access that exists only afterwards, by subject and then by namespace. */
  public List<AccessChange> gained() {
    return gained;
  }

  /** Returns the access that existed only before, by subject and then by namespace. */
  public List<AccessChange> lost() {
    return lost;
  }

  /** Returns whether nobody gains or loses anything. */
  public boolean isEmpty() {
    return gained.isEmpty() && lost.isEmpty();
  }

  /** Returns lines for people: gains, then losses, with subjects that change alike put together. */
  @Override
  public String toString() {
    return isEmpty()
        ? "No access changes."
        : Stream.concat(describe(gained, "+", "gain"), describe(lost, "-", "lose"))
            .collect(joining("\n"));
  }

  private static Stream<String> describe(List<AccessChange> changes, String sign, String verb) {
    return Multimaps.index(changes, change -> List.of(change.place(), change.lines()))
        .asMap()
        .values()
        .stream()
        .flatMap(alike -> describeAlike(List.copyOf(alike), sign, verb));
  }

  private static Stream<String> describeAlike(List<AccessChange> alike, String sign, String verb) {
    String who = Text.firstOf(Lists.transform(alike, AccessChange::subject), SUBJECTS_SHOWN);
    AccessChange first = alike.get(0);
    return Stream.concat(
        Stream.of("%s %s%s %s:".formatted(who, verb, alike.size() == 1 ? "s" : "", first.place())),
        first.lines().stream().map(line -> "  " + sign + " " + line));
  }
}
