package io.github.rbacapply.merge;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.Claim.Field;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out what one object should hold, field by field. */
record ContentMerge(Policy policy, Ownership ownership) {
  /** Beyond this, a list of claims could crowd out other annotations or outgrow a bridge. */
  static final int MOST_LISTED_SUBJECTS = 5_000;

  static final String AUTOMOUNT = "automountServiceAccountToken";

  MergeResult<RbacObject> merge(RbacObject desired, RbacObject actual) {
    MergeResult<? extends RbacObject> content;
    if (desired instanceof Binding binding) {
      var subjects = subjects(binding.subjects(), ((Binding) actual).subjects());
      content = MergeResult.of(binding.withSubjects(subjects.value()), subjects);
    } else if (desired instanceof Role role) {
      content = role(role, (Role) actual);
    } else {
      content = account((Account) desired, (Account) actual);
    }
    MergeResult<Metadata> metadata = metadata(desired, actual.metadata());
    return MergeResult.of(content.value().withMetadata(metadata.value()), content, metadata);
  }

  /**
   * Returns {@code actual} without the entries that only we claim. A role keeps its rules (4.8).
   */
  RbacObject withdrawFrom(RbacObject actual) {
    RbacObject rest = actual;
    if (actual instanceof Binding binding) {
      rest =
          binding.withSubjects(
              claims().merge(Field.SUBJECTS, Set.of(), binding.subjects(), Claim::keyOf).value());
    } else if (actual instanceof Account account) {
      rest = account(Account.of(actual.key().namespace(), actual.key().name()), account).value();
    }
    return rest.withMetadata(metadata(Metadata.NONE, actual.metadata()).value());
  }

  /** Returns whether the record says "every subject" in place of listing them. */
  boolean claimsAllSubjects(Set<Subject> subjects) {
    return subjects.size() > MOST_LISTED_SUBJECTS
        && policy.subjectMode() == SubjectMode.EXACT
        && ownership.created()
        && !ownership.isShared();
  }

  private MergeResult<Set<Subject>> subjects(Set<Subject> desired, Set<Subject> actual) {
    if (policy.owner().isEmpty() || claimsAllSubjects(desired)) {
      boolean removes = policy.subjectMode() == SubjectMode.EXACT;
      return MergeResult.of(removes ? desired : Sets.union(desired, actual));
    }
    return switch (policy.subjectMode()) {
      case EXACT -> exactSubjects(desired, actual);
      // No subject is removed (2.3).
      case ADDITIVE ->
          new ClaimMerge(ownership, /* onlyAdds= */ true)
              .merge(Field.SUBJECTS, desired, actual, Claim::keyOf);
      // A subject goes when its last claim does (4.9).
      case SHARED -> claims().merge(Field.SUBJECTS, desired, actual, Claim::keyOf);
    };
  }

  /** Leaves the desired subjects, all of them ours, and those that other owners claim (2.2). */
  private MergeResult<Set<Subject>> exactSubjects(Set<Subject> desired, Set<Subject> actual) {
    Predicate<String> theirs = Claim.anyOf(ownership.theirs(), Field.SUBJECTS);
    Set<Subject> staying =
        Sets.filter(Sets.difference(actual, desired), extra -> theirs.test(Claim.keyOf(extra)));
    return new MergeResult<>(
        Sets.union(desired, staying),
        Map.of(Field.SUBJECTS, desired.stream().map(Claim::keyOf).collect(toSet())),
        Map.of(),
        List.of());
  }

  private MergeResult<Role> role(Role desired, Role actual) {

    return desired.isAggregated()
        ? aggregatedRole(desired, actual)
        : MergeResult.of(desired.withRules(rules(desired.rules(), actual.rules())));
  }

  /** Rules that permit the same are equal, however they are grouped (2.5). */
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

  /** The selectors are ours to write, and the rules are the control plane's (2.6). */
  private MergeResult<Role> aggregatedRole(Role desired, Role actual) {
    // The control plane never clears a role that has no part, so old rules would grant for ever.
    Set<Rule> rules = actual.isAggregated() ? actual.rules() : Set.of();
    Set<Selector> selectors =
        keepsExtraRules()
            ? Sets.union(actual.aggregation(), desired.aggregation())
            : desired.aggregation();
    return MergeResult.noting(
        new Role(desired.key(), desired.metadata(), rules, selectors),
        Coverage.covers(rules, desired.rules())
            ? List.of()
            : List.of(
                "The rules given beside its aggregationRule are not written. Put them in a ClusterRole that it selects."));
  }

  private boolean keepsExtraRules() {
    return policy.ruleMode() == RuleMode.ADDITIVE;
  }

  /** Others' secrets stay, and so does a token setting that we never gave (2.7). */
  private MergeResult<Account> account(Account desired, Account actual) {
    var secrets = claims().merge(Field.SECRETS, desired.secrets(), actual.secrets(), name -> name);
    var pullSecrets =
        claims()
            .merge(
                Field.PULL_SECRETS,
                desired.imagePullSecrets(),
                actual.imagePullSecrets(),
                name -> name);
    var automount = automount(desired.automountToken(), actual.automountToken());
    return MergeResult.of(
        new Account(
            desired.key(),
            desired.metadata(),
            automount.value().get(AUTOMOUNT),
            secrets.value(),
            pullSecrets.value()),
        secrets,
        pullSecrets,
        automount);
  }

  /** A setting that is given is always written: for a shared account, that has its own rule. */
  private MergeResult<Map<String, Boolean>> automount(
      @Nullable Boolean desired, @Nullable Boolean actual) {
    boolean overwrites = desired != null && !desired.equals(actual);
    return claims()
        .merge(
            Field.FIELDS,
            desired == null ? Map.of() : Map.of(AUTOMOUNT, desired),
            actual == null || overwrites ? Map.of() : Map.of(AUTOMOUNT, actual));
  }

  private MergeResult<Metadata> metadata(RbacObject desired, Metadata actual) {
    var references = OwnerReferenceMerge.of(desired, actual.ownerReferences(), ownership, policy);
    MergeResult<Metadata> merged =
        metadata(
            new Metadata(
                desired.metadata().labels(), annotationsFor(desired), references.granted()),
            new Metadata(actual.labels(), actual.annotations(), references.kept()));
    return MergeResult.of(
        merged.value(), MergeResult.noting(references, references.notes()), merged);
  }

  /** The SDK deletes what has its annotations, so they go only on what is ours alone (8.8). */
  private Map<String, String> annotationsFor(RbacObject desired) {
    return policy.subjectMode() != SubjectMode.SHARED
            && ownership.created()
            && !ownership.isShared()
        ? SdkAnnotations.addedFor(policy, desired)
        : desired.metadata().annotations();
  }

  /**
   * Desired keys are set, those that we set and no longer desire go, and others stay (2.8, 4.6).
   */
  private MergeResult<Metadata> metadata(Metadata desired, Metadata actual) {
    var labels = claims().merge(Field.LABELS, desired.labels(), actual.labels());
    var annotations =
        claims().merge(Field.ANNOTATIONS, desired.annotations(), actual.annotations());

    var references =
        claims()
            .merge(
                Field.OWNER_REFERENCES,
                desired.ownerReferences(),
                actual.ownerReferences(),
                OwnerReference::uid);
    return MergeResult.of(
        new Metadata(labels.value(), annotations.value(), references.value()),
        labels,
        annotations,
        references);
  }

  private ClaimMerge claims() {
    return new ClaimMerge(ownership, /* onlyAdds= */ false);
  }
}
