package io.github.rbacapply.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Whether a stranger's object can become as desired with nobody else gaining or losing (4.2). */
final class Joining {
  private static final int SHOWN = 5;

  private Joining() {}

  /** Says who outside the bundle would gain or lose what, as a clause. */
  static Optional<String> harm(RbacObject desired, RbacObject actual, ObjectMerge merge) {
    if (hasLostItsRecord(actual, merge)) {
      return Optional.empty();
    }
    if (actual instanceof Binding binding) {
      List<Subject> losers = losers((Binding) desired, binding, merge);
      return losers.isEmpty()
          ? Optional.empty()
          : Optional.of(Text.firstOf(losers, SHOWN) + " would lose " + binding.roleRef());
    }
    return actual instanceof Role role
        ? harmToHolders((Role) desired, role, merge.policy().ruleMode())
        : annotationThatDiffers(desired, actual);
  }

  /** An annotation can tie an account to a cloud's identity, which those who use it would lose. */
  private static Optional<String> annotationThatDiffers(RbacObject desired, RbacObject actual) {
    return Maps.difference(desired.metadata().annotations(), actual.metadata().annotations())
        .entriesDiffering()
        .keySet()
        .stream()
        .filter(key -> !ReservedKeys.isReserved(key))
        .findFirst()
        .map(key -> "whoever uses it would lose the value of its annotation " + Text.quoted(key));
  }

  /** Returns the accounts that would lose by it, if nobody else would. They may be gone. */
  static Set<ObjectKey> accountsInTheWay(RbacObject desired, RbacObject actual, ObjectMerge merge) {
    List<Subject> losers =
        actual instanceof Binding binding ? losers((Binding) desired, binding, merge) : List.of();
    return losers.stream().allMatch(each -> each.type() == Subject.Type.SERVICE_ACCOUNT)
        ? ImmutableSet.copyOf(Lists.transform(losers, Joining::keyOf))
        : Set.of();
  }

  /** Removing our annotation must not be a way to keep a role. A copy still has its record. */
  private static boolean hasLostItsRecord(RbacObject actual, ObjectMerge merge) {
    return actual.metadata().labels().containsKey(requireNonNull(merge.labels()).ownerKey())
        && !actual.metadata().annotations().containsKey(ReservedKeys.OWNERSHIP);
  }

  private static List<Subject> losers(Binding desired, Binding actual, ObjectMerge merge) {
    if (merge.policy().subjectMode() != SubjectMode.EXACT) {
      return List.of();
    }
    Set<Subject> staying = desired.subjects().stream().map(Identity::canonical).collect(toSet());
    return actual.subjects().stream()
        .map(Identity::canonical)
        .filter(each -> !staying.contains(each))
        .filter(
            each ->
                each.type() != Subject.Type.SERVICE_ACCOUNT
                    || !merge.gone().accounts().contains(keyOf(each)))
        .distinct()
        .toList();
  }

  private static Optional<String> harmToHolders(Role desired, Role actual, RuleMode mode) {
    boolean removes = mode == RuleMode.EXACT;
    if (desired.isAggregated() != actual.isAggregated()
        || !actual.aggregation().containsAll(desired.aggregation())
        || (removes && !desired.aggregation().containsAll(actual.aggregation()))) {
      return Optional.of("whoever holds it would get the rules of another aggregationRule");
    }
    var changes = new ArrayList<String>();
    if (!actual.isAggregated()) {
      describe("gain", Coverage.missing(actual.rules(), desired.rules()), changes);
      describe(
          "lose", removes ? Coverage.missing(desired.rules(), actual.rules()) : List.of(), changes);
    }
    if (!changes.isEmpty()) {
      return Optional.of("whoever holds it would " + String.join(" and ", changes));
    }
    return Sets.difference(
            desired.metadata().labels().entrySet(), actual.metadata().labels().entrySet())
        .stream()
        .map(Map.Entry::getKey)
        .filter(label -> actual.key().kind() == Kind.CLUSTER_ROLE && label.contains("aggregat"))
        .findFirst()
        .map("whoever holds a role that selects by %s would gain or lose its rules"::formatted);
  }

  private static void describe(String verb, List<Rule> rules, List<String> changes) {
    if (!rules.isEmpty()) {
      changes.add(verb + " " + Text.quotedList(rules));
    }
  }

  private static ObjectKey keyOf(Subject account) {
    return ObjectKey.account(account.namespace(), account.name());
  }
}
