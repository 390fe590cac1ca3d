package io.github.rbacapply.merge.internal;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.internal.record.Claim;
import io.github.rbacapply.internal.record.OwnershipRecord;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.RuleMode;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.merge.internal.Entries.Extent;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Works out what one object should hold. Numbers are those of the rules in docs/semantics.md. */
final class Content {
  /** Beyond this, a list of claims could crowd out other annotations or outgrow a bridge. */
  private static final int MOST_LISTED_SUBJECTS = 5_000;

  private final Policy policy;
  private final Tenure tenure;
  private final Extent extent;
  private final Entries entries;

  Content(Policy policy, Tenure tenure, Extent extent) {
    this.policy = policy;
    this.tenure = tenure;
    this.extent = extent;
    this.entries = new Entries(tenure, extent);
  }

  RbacObject merge(RbacObject desired, RbacObject actual) {
    RbacObject merged;
    if (desired instanceof Binding binding) {
      merged = binding.withSubjects(subjects(binding.subjects(), ((Binding) actual).subjects()));
    } else if (desired instanceof Role role) {
      merged = role(role, (Role) actual);
    } else {
      merged = account((Account) desired, (Account) actual);
    }
    return merged.withMetadata(metadata(desired, actual));
  }

  /** Returns the result of {@link #merge} with the owner's claim on it (4.1). */
  RbacObject recorded(RbacObject desired, RbacObject merged) {
    if (policy.owner().isEmpty()) {
      return merged;
    }
    var claims = new ArrayList<>(tenure.theirs());
    claims.add(
        new Claim(
            policy.owner().get(),
            policy.subjectMode() == SubjectMode.SHARED,
            entries.claimed(),
            desired instanceof Binding binding && claimsAllSubjects(binding.subjects())));
    return new OwnershipRecord(tenure.created(), claims).restamp(merged, tenure.found());
  }

  List<String> notes() {
    return entries.notes();
  }

  /**
   * Returns whether turning aggregation on or off would take the place of rules that the role has.
   */
  static boolean switchesAggregation(Role desired, Role actual) {
    return desired.isAggregated()
        ? !actual.isAggregated() && !actual.rules().isEmpty()
        : actual.isAggregated();
  }

  // 2.2, 2.3 and 4.9
  private Set<Subject> subjects(Set<Subject> desired, Set<Subject> actual) {
    if (policy.owner().isEmpty() || claimsAllSubjects(desired)) {
      return policy.subjectMode() == SubjectMode.EXACT && extent == Extent.WHOLE
          ? desired
          : Sets.union(desired, actual);
    }
    return switch (policy.subjectMode()) {
      case EXACT -> entries.exactSubjects(desired, actual);
      case ADDITIVE -> entries.additiveSubjects(desired, actual);
      case SHARED -> entries.sharedSubjects(desired, actual);
    };
  }

  private boolean claimsAllSubjects(Set<Subject> subjects) {
    return subjects.size() > MOST_LISTED_SUBJECTS
        && policy.subjectMode() == SubjectMode.EXACT
        && tenure.created()
        && !tenure.isShared();
  }

  private Role role(Role desired, Role actual) {
    if (extent == Extent.ADDITIONS && switchesAggregation(desired, actual)) {
      return actual; // The switch adds and removes at once.
    }
    return desired.isAggregated()
        ? aggregated(desired, actual)
        : desired.withRules(rules(desired.rules(), actual.rules()));
  }

  // 2.5
  private Collection<Rule> rules(Set<Rule> desired, Set<Rule> actual) {
    if (desired.equals(actual)) {
      return actual;
    }
    List<Rule> missing = Coverage.missing(actual, desired);
    if (keepsExtraRules()) {
      return ImmutableList.copyOf(Iterables.concat(actual, missing));
    }
    return missing.isEmpty() && Coverage.covers(desired, actual) ? actual : desired;
  }

  // 2.6
  private Role aggregated(Role desired, Role actual) {
    // The control plane never clears a role that has no part, so its old rules would grant for
    // ever.
    Set<Rule> rules = actual.isAggregated() ? actual.rules() : Set.of();
    if (!Coverage.covers(rules, desired.rules())) {
      notes()
          .add(
              "The rules given beside its aggregationRule are not written. Put them in a ClusterRole that it selects.");
    }
    Set<Selector> selectors =
        keepsExtraRules()
            ? Sets.union(actual.aggregation(), desired.aggregation())
            : desired.aggregation();
    return new Role(desired.key(), desired.metadata(), rules, selectors);
  }

  private boolean keepsExtraRules() {
    return policy.ruleMode() == RuleMode.ADDITIVE || extent == Extent.ADDITIONS;
  }

  // 2.7 and 4.6
  private Account account(Account desired, Account actual) {
    return new Account(
        desired.key(),
        desired.metadata(),
        desired.automountToken() != null ? desired.automountToken() : actual.automountToken(),
        entries.names(Claim.Field.SECRETS, desired.secrets(), actual.secrets()),
        entries.names(
            Claim.Field.PULL_SECRETS, desired.imagePullSecrets(), actual.imagePullSecrets()));
  }

  // 2.8, 4.6 and 4.12
  private Metadata metadata(RbacObject desired, RbacObject actual) {
    Metadata wanted = desired.metadata();
    Metadata found = actual.metadata();
    var references = OwnerReferences.decide(desired, found.ownerReferences(), tenure, policy);
    notes().addAll(references.notes());
    return entries.metadata(
        new Metadata(wanted.labels(), wanted.annotations(), references.granted()),
        new Metadata(found.labels(), found.annotations(), references.kept()));
  }
}
