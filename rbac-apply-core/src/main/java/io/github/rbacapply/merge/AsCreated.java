package io.github.rbacapply.merge;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.OwnerLabels;
import io.github.rbacapply.record.OwnershipRecord;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.text.Syntax;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a plain object is once its owner has created it, worked out with no merge and no parsed
 * record. Nearly every object of an operator is absent or is exactly this. {@code AsCreatedTest}
 * holds it to the full decision.
 */
final class AsCreated {
  private AsCreated() {}

  /** Returns the change if the object is plain, and is absent or as created. Otherwise null. */
  static @Nullable Change decide(RbacObject desired, @Nullable Stored stored, ObjectMerge merge) {
    OwnerLabels labels = merge.labels();
    if (labels == null
        || !isPlain(desired, merge.policy())
        || (stored != null
            && (stored.repeatedSubjects() > 0 || ForeignOwnership.hasToolAsManager(stored)))) {
      return null;
    }
    RbacObject created = of(desired, merge.policy(), labels);
    if (stored != null) {
      return created.equals(stored.object())
          ? Change.leave(Action.NONE, stored.key(), stored)
          : null;
    }
    return Syntax.annotationsFit(created.metadata().annotations())
        ? new Change(desired.key(), Action.CREATE, null, created, false, null, List.of())
        : null;
  }

  /** Returns whether none of the merge's special cases, and none of its notes, can apply. */
  private static boolean isPlain(RbacObject desired, Policy policy) {
    ObjectKey key = desired.key();
    Metadata metadata = desired.metadata();
    String home = policy.ownerReferenceNamespace();
    return policy.subjectMode() != SubjectMode.SHARED
        && !policy.createOnly().contains(key)
        && (home.isEmpty() || home.equals(key.namespace()))
        && metadata.ownerReferences().isEmpty()
        && !metadata.annotations().containsKey(OptOut.ANNOTATION)
        && ReservedKeys.strip(metadata).equals(metadata)
        && !ForeignOwnership.isDefaultAccount(key)
        && !(desired instanceof Role role && role.isAggregated())
        && !(desired instanceof Binding binding
            && binding.subjects().size() > ContentMerge.MOST_LISTED_SUBJECTS);
  }

  private static RbacObject of(RbacObject desired, Policy policy, OwnerLabels labels) {
    Map<String, String> annotations = SdkAnnotations.addedFor(policy, desired);
    OwnerReference reference = policy.ownerReference().orElse(null);
    String part = SdkPart.of(policy).name();

    var claimed = new EnumMap<Claim.Field, Set<String>>(Claim.Field.class);
    claimed.put(Claim.Field.LABELS, desired.metadata().labels().keySet());
    claimed.put(Claim.Field.ANNOTATIONS, annotations.keySet());
    claimed.put(
        Claim.Field.OWNER_REFERENCES, reference == null ? Set.of() : Set.of(reference.uid()));
    claimed.put(Claim.Field.PART, part.isEmpty() ? Set.of() : Set.of(part));
    if (desired instanceof Binding binding) {
      claimed.put(
          Claim.Field.SUBJECTS,
          ImmutableSet.copyOf(Collections2.transform(binding.subjects(), Claim::keyOf)));
    } else if (desired instanceof Account account) {
      claimed.put(Claim.Field.SECRETS, account.secrets());
      claimed.put(Claim.Field.PULL_SECRETS, account.imagePullSecrets());
      claimed.put(
          Claim.Field.FIELDS,
          account.automountToken() == null ? Set.of() : Set.of(ContentMerge.AUTOMOUNT));
    }
    var record =
        new OwnershipRecord(
            true, List.of(new Claim(labels.owner(), false, claimed, Map.of(), false)));

    return desired.withMetadata(
        new Metadata(
            ImmutableSortedMap.<String, String>naturalOrder()
                .putAll(desired.metadata().labels())
                .put(labels.ownerKey(), "")
                .put(labels.managerKey(), "")
                .buildOrThrow(),
            ImmutableSortedMap.<String, String>naturalOrder()
                .putAll(annotations)
                .put(ReservedKeys.OWNERSHIP, record.textFor(desired.key()))
                .buildOrThrow(),
            reference == null ? Set.of() : Set.of(reference)));
  }
}
