package io.github.rbacapply.access;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.text.Text;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Who gains and who loses what between two sets of objects.
 *
 * <p>Access is compared by what it permits: renaming a binding, regrouping rules, or dropping a
 * grant that a group or a cluster-wide binding repeats is no change. Subjects come from the
 * bindings given; {@link #gainedByHolders} stands for those of other bindings.
 *
 * <pre>{@code
 * System.out.println(AccessDiff.between(previousBundle.objects(), bundle.objects()));
 * }</pre>
 */
public final class AccessDiff {
  private static final int SUBJECTS_SHOWN = 5;

  private final List<AccessChange> gained;
  private final List<AccessChange> lost;
  private final Map<ObjectKey, List<Rule>> gainedByHolders;
  private final Map<ObjectKey, List<Rule>> lostByHolders;

  private AccessDiff(
      List<AccessChange> gained,
      List<AccessChange> lost,
      Map<ObjectKey, List<Rule>> gainedByHolders,
      Map<ObjectKey, List<Rule>> lostByHolders) {
    this.gained = gained;
    this.lost = lost;
    this.gainedByHolders =
        ImmutableMap.copyOf(Maps.filterValues(gainedByHolders, rules -> !rules.isEmpty()));
    this.lostByHolders =
        ImmutableMap.copyOf(Maps.filterValues(lostByHolders, rules -> !rules.isEmpty()));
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
   * to stay. Roles that aggregate each other lose nothing.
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
    var roles = new RoleDiff(before, after);
    Predicate<ObjectKey> absent = roles::isAbsent;
    var old = new AccessBySubject(before, roles::before, absent, catalog);
    var now = new AccessBySubject(after, roles::after, absent.or(roles::selectsMore), catalog);

    var gainedByHolders = new TreeMap<ObjectKey, List<Rule>>();
    var lostByHolders = new TreeMap<ObjectKey, List<Rule>>();
    Set<ObjectKey> shown = Sets.intersection(grantedBy(before), grantedBy(after));
    for (ObjectKey role : roles.onBothSides()) {
      Set<Rule> kept = roles.surelyAfter(role);
      if (!shown.contains(role) || BootstrapPolicy.contains(role)) {
        gainedByHolders.put(role, Coverage.missing(roles.before(role), roles.after(role)));
        lostByHolders.put(role, Coverage.missing(kept, roles.before(role)));
      } else if (!kept.equals(roles.after(role))) {
        lostByHolders.put(role, Coverage.missing(kept, roles.after(role)));
      }
    }
    return new AccessDiff(now.beyond(old), old.beyond(now), gainedByHolders, lostByHolders);
  }

  private static Set<ObjectKey> grantedBy(Collection<? extends RbacObject> objects) {
    return objects.stream()
        .filter(Binding.class::isInstance)
        .map(Binding.class::cast)
        .filter(binding -> !binding.subjects().isEmpty())
        .map(Binding::roleKey)
        .collect(toSet());
  }

  /** Returns the access that exists only afterwards, by subject and then by namespace. */
  public List<AccessChange> gained() {
    return gained;
  }

  /** Returns the access that existed only before, by subject and then by namespace. */
  public List<AccessChange> lost() {
    return lost;
  }

  /**
   * Returns what a role comes to permit, where its holders are not among the subjects: no binding
   * given grants it on both sides, or it is Kubernetes' own, as {@code view} is. They may have had
   * the access by another route.
   */
  public Map<ObjectKey, List<Rule>> gainedByHolders() {
    return gainedByHolders;
  }

  /**
   * Returns what such a role ceases to permit. For any role that loses some of its selectors, it
   * also has the rules of parts that are not at hand, which the other selectors may still match.
   */
  public Map<ObjectKey, List<Rule>> lostByHolders() {
    return lostByHolders;
  }

  /** Returns whether nobody gains or loses anything. */
  public boolean isEmpty() {
    return gained.isEmpty()
        && lost.isEmpty()
        && gainedByHolders.isEmpty()
        && lostByHolders.isEmpty();
  }

  /** Returns lines for people: gains, then losses, with subjects that change alike put together. */
  @Override
  public String toString() {
    return isEmpty()
        ? "No access changes."
        : Stream.of(
                describe(gained, "+", "gain"),
                describeHolders(gainedByHolders, "+", "gain"),
                describe(lost, "-", "lose"),
                describeHolders(lostByHolders, "-", "lose"))
            .flatMap(lines -> lines)
            .collect(joining("\n"));
  }

  private static Stream<String> describeHolders(
      Map<ObjectKey, List<Rule>> changes, String sign, String verb) {
    return Multimaps.index(changes.keySet(), role -> requireNonNull(changes.get(role)))
        .asMap()
        .entrySet()
        .stream()
        .flatMap(
            alike ->
                Stream.concat(
                    Stream.of(
                        "Whoever holds %s may %s:"
                            .formatted(Text.firstOf(alike.getValue(), SUBJECTS_SHOWN), verb)),
                    alike.getKey().stream().map(rule -> "  " + sign + " " + rule)));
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
