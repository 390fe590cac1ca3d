package io.github.rbacapply.merge.internal;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.internal.record.Claim;
import io.github.rbacapply.internal.record.Marks;
import io.github.rbacapply.internal.record.OwnershipRecord;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.merge.RuleMode;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.merge.internal.Entries.Extent;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides how one desired object is merged into the actual one. */
public final class ObjectMerge {
  /** Beyond this, a list of claims could crowd out other annotations or outgrow a bridge. */
  private static final int MOST_LISTED_SUBJECTS = 5_000;

  private final Policy policy;
  private final Tenure tenure;
  private final Extent extent;
  private final Entries entries;

  private ObjectMerge(Policy policy, Tenure tenure, Extent extent) {
    this.policy = policy;
    this.tenure = tenure;
    this.extent = extent;
    this.entries = new Entries(tenure, extent);
  }

  /** Returns what must happen for {@code actual} to become as desired. */
  public static Decision decide(RbacObject desired, @Nullable Stored actual, Policy policy) {
    return decide(desired, actual, policy, Extent.WHOLE);
  }

  static Decision decide(RbacObject given, @Nullable Stored stored, Policy policy, Extent extent) {
    RbacObject desired = given.withMetadata(Marks.strip(given.metadata()));
    ObjectKey key = desired.key();
    RbacObject actual = stored == null ? blank(desired) : stored.object();
    Tenure tenure = stored == null ? Tenure.NEW_OBJECT : Tenure.of(desired, actual, policy);
    var merge = new ObjectMerge(policy, tenure, extent);
    RbacObject merged =
        merge.content(desired, actual).withMetadata(merge.metadata(desired, actual));

    if (tenure.refusal().isPresent()) {
      // With nothing to change and nothing to record, there is nothing to refuse.
      Failure refusal = tenure.refusal().get();
      boolean records = policy.owner().isPresent() && refusal.reason() != Reason.PROTECTED;
      return records || !merged.equals(actual)
          ? Decision.refuse(key, stored, refusal)
          : Decision.leave(
              Action.NONE, key, stored, "It is as desired, but is not ours to change.");
    }
    if (tenure.isShared()
        && policy.adoption() != Adoption.FORCE
        && changesWhatIsShared(actual, merged)) {
      return Decision.refuse(
          key,
          stored,
          Reason.CONFLICT,
          "is shared with "
              + tenure.others()
              + ", and differs from what you asked for in more than subjects and metadata. Use another name or, to change it for them all, apply with Adoption.FORCE (--adopt force).");
    }

    RbacObject result = merge.recorded(desired, merged);
    if (result.metadata().annotationBytes() > Metadata.ANNOTATION_LIMIT) {
      return Decision.refuse(
          key,
          stored,
          Reason.TOO_LARGE,
          "was left unchanged: with our record its annotations would exceed "
              + Metadata.ANNOTATION_LIMIT
              + " bytes. Spread the subjects over several bindings, or shorten the annotations.");
    }

    Action action = Action.UPDATE;
    if (stored == null) {
      action = Action.CREATE;
    } else if (result.equals(actual) && stored.repeatedSubjects() == 0) {
      action = Action.NONE;
    } else if (actual instanceof Binding old
        && result instanceof Binding next
        && !old.roleRef().equals(next.roleRef())) {
      Optional<String> obstacle = merge.obstacleToReplace(stored, (Binding) desired, next);
      if (obstacle.isPresent()) {
        return Decision.refuse(
            key,
            stored,
            Reason.ROLE_REF_IMMUTABLE,
            "was left unchanged: it grants "
                + old.roleRef()
                + ", you asked for "
                + next.roleRef()
                + ", and "
                + obstacle.get());
      }
      action = Action.REPLACE;
    }
    return new Decision(key, action, stored, result, tenure.adopts(), null, merge.entries.notes());
  }

  private RbacObject content(RbacObject desired, RbacObject actual) {
    if (desired instanceof Binding binding) {
      return binding.withSubjects(subjects(binding.subjects(), ((Binding) actual).subjects()));
    }
    return desired instanceof Role role
        ? role(role, (Role) actual)
        : account((Account) desired, (Account) actual);
  }

  private Set<Subject> subjects(Set<Subject> desired, Set<Subject> actual) {
    if (policy.owner().isEmpty() || claimsAllSubjects(desired)) {
      return policy.subjectMode() == SubjectMode.EXACT && extent == Extent.WHOLE
          ? desired
          : Sets.union(desired, actual);
    }
    return switch (policy.subjectMode()) {
      case EXACT -> entries.exactSubjects(desired, actual);
      case SHARED -> entries.sharedSubjects(desired, actual);
      case ADDITIVE -> entries.additiveSubjects(desired, actual);
    };
  }

  private boolean claimsAllSubjects(Set<Subject> subjects) {
    return subjects.size() > MOST_LISTED_SUBJECTS
        && policy.subjectMode() == SubjectMode.EXACT
        && tenure.created()
        && !tenure.isShared();
  }

  private Role role(Role desired, Role actual) {
    boolean switches = desired.isAggregated() != actual.isAggregated();
    if (switches
        && extent == Extent.ADDITIONS
        && (actual.isAggregated() || !actual.rules().isEmpty())) {
      return actual; // Turning aggregation on or off adds and removes at once.
    }
    boolean keepsExtras = policy.ruleMode() == RuleMode.ADDITIVE || extent == Extent.ADDITIONS;
    if (desired.isAggregated()) {
      if (switches && !actual.rules().isEmpty()) {
        entries
            .notes()
            .add("Its present rules stay until a ClusterRole matches one of its selectors.");
      }
      Set<Selector> selectors =
          keepsExtras
              ? Sets.union(actual.aggregation(), desired.aggregation())
              : desired.aggregation();
      return new Role(desired.key(), desired.metadata(), actual.rules(), selectors);
    }
    List<Rule> missing = Coverage.missing(actual.rules(), desired.rules());
    if (keepsExtras) {
      return desired.withRules(ImmutableList.copyOf(Iterables.concat(actual.rules(), missing)));
    }
    return missing.isEmpty() && Coverage.covers(desired.rules(), actual.rules())
        ? desired.withRules(actual.rules())
        : desired;
  }

  private Account account(Account desired, Account actual) {
    return new Account(
        desired.key(),
        desired.metadata(),
        desired.automountToken() != null ? desired.automountToken() : actual.automountToken(),
        entries.names(Claim.Field.SECRETS, desired.secrets(), actual.secrets()),
        entries.names(
            Claim.Field.PULL_SECRETS, desired.imagePullSecrets(), actual.imagePullSecrets()));
  }

  private Metadata metadata(RbacObject desired, RbacObject actual) {
    Metadata wanted = desired.metadata();
    Metadata found = actual.metadata();
    var references = OwnerReferences.decide(desired, found.ownerReferences(), tenure, policy);
    entries.notes().addAll(references.notes());
    return entries.metadata(
        new Metadata(wanted.labels(), wanted.annotations(), references.granted()),
        new Metadata(found.labels(), found.annotations(), references.kept()));
  }

  private RbacObject recorded(RbacObject desired, RbacObject merged) {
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
    return new OwnershipRecord(tenure.created(), claims).stamp(merged);
  }

  private Optional<String> obstacleToReplace(Stored old, Binding desired, Binding result) {
    if (policy.roleRefChange() == RoleRefChange.REFUSE) {
      return Optional.of(
          "the policy forbids replacing it. Use a new binding name, or allow RoleRefChange.REPLACE.");
    }
    if (tenure.isShared()) {
      return Optional.of("it is shared with " + tenure.others() + ". Use a new binding name.");
    }
    if (!old.finalizers().isEmpty()) {
      return Optional.of(
          "its finalizers "
              + old.finalizers()
              + " would block a replace. Remove them, or use a new binding name.");
    }
    return Sets.difference(result.subjects(), desired.subjects()).stream()
        .findFirst()
        .map(
            stranger ->
                stranger
                    + " must stay in it and would get a role that nobody gave it. Use a new binding name.");
  }

  private static boolean changesWhatIsShared(RbacObject actual, RbacObject merged) {
    if (actual instanceof Binding binding) {
      return !binding.roleRef().equals(((Binding) merged).roleRef());
    }
    if (actual instanceof Account account) {
      return account.automountToken() != null
          && !account.automountToken().equals(((Account) merged).automountToken());
    }
    return !merged.withMetadata(actual.metadata()).equals(actual);
  }

  /** Creating an object is merging into an empty one. */
  private static RbacObject blank(RbacObject desired) {
    ObjectKey key = desired.key();
    if (desired instanceof Binding binding) {
      return Binding.of(key, binding.roleRef());
    }
    return desired instanceof Role ? Role.of(key) : Account.of(key.namespace(), key.name());
  }
}
