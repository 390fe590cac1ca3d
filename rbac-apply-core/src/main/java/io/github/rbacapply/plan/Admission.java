package io.github.rbacapply.plan;

import com.google.common.collect.Sets;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.OwnershipRecord;
import io.github.rbacapply.record.ReservedKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a webhook or policy that rewrites objects from starting an endless series of writes (7.4).
 * Nothing is remembered: a dry run shows whether a write would achieve anything.
 */
final class Admission {
  private Admission() {}

  /** Returns a dry run of {@code write} if an earlier call may have sent it in vain. */
  static List<Step> dryRunsBefore(Step.Write write) {
    return write instanceof Step.Patch patch && !changesRecord(patch)
        ? List.of(new Step.DryRunPatch(patch))
        : List.of();
  }

  /** Returns whether a dry run was {@code admitted} in a form that makes its write pointless. */
  static boolean defeats(Step dryRun, Stored admitted) {
    if (dryRun instanceof Step.DryRunPatch patch) {
      return !makesProgress(patch.patch(), admitted);
    }
    // A bridge may gain subjects, as the binding will. It is no use if it has lost anything.
    return ((Step.DryRunCreate) dryRun).object() instanceof Binding sent
        && admitted.object() instanceof Binding kept
        && !(kept.roleRef().equals(sent.roleRef())
            && kept.subjects().containsAll(sent.subjects())
            && Objects.equals(temporaryRecordOf(kept), temporaryRecordOf(sent)));
  }

  /** Returns whether the need for {@code next} shows that the turn's last write did not take. */
  static boolean showsRewrite(Step.@Nullable Write before, Step.Write next) {
    // What admission removed may have changed the record, which a later call would send untried.
    return next instanceof Step.Patch patch
        && before instanceof Step.Patch last
        && last.key().equals(next.key())
        && !(changesRecord(patch) && !recordOf(patch.result()).equals(recordOf(last.result())));
  }

  /** A binding that was just created needs no replace, unless its role was exchanged. */
  static boolean showsRoleExchanged(List<Step.Write> earlier, ObjectPlan plan) {
    return plan.change().action() == Action.REPLACE
        && plan.live().stored() != null
        && earlier.stream()
            .anyMatch(write -> write instanceof Step.Create && write.key().equals(plan.key()));
  }

  static Failure rewriteOf(ObjectKey key) {
    return Failure.of(
        Reason.CONFLICT,
        key
            + " is not stored as it is sent, so something rewrites it. Check the cluster's admission webhooks and policies, or desire what they set.");
  }

  /** A sound record that changes shows that this desired state has not been written before. */
  private static boolean changesRecord(Step.Patch patch) {
    Optional<OwnershipRecord> found = recordOf(patch.actual().object());
    return found.isPresent() && !found.equals(recordOf(patch.result()));
  }

  private static Optional<OwnershipRecord> recordOf(RbacObject object) {
    return OwnershipRecord.read(object).value();
  }

  /** Returns whether anything that the patch adds would be there, or anything it removes gone. */
  private static boolean makesProgress(Step.Patch patch, Stored admitted) {
    Map<Object, Object> before = entriesOf(patch.actual().object());
    Map<Object, Object> sent = entriesOf(patch.result());
    Map<Object, Object> kept = entriesOf(admitted.object());
    return admitted.repeatedSubjects() < patch.actual().repeatedSubjects()
        || Sets.union(before.keySet(), sent.keySet()).stream()
            .filter(entry -> !Objects.equals(before.get(entry), sent.get(entry)))
            .anyMatch(entry -> Objects.equals(kept.get(entry), sent.get(entry)));
  }

  /** Returns each part of an object that can change on its own, with its value. */
  private static Map<Object, Object> entriesOf(RbacObject object) {
    var entries = new HashMap<Object, Object>();
    Metadata metadata = object.metadata();
    metadata.labels().forEach((key, value) -> entries.put("label " + key, value));
    metadata.annotations().forEach((key, value) -> entries.put("annotation " + key, value));
    var members = new ArrayList<Object>(metadata.ownerReferences());
    if (object instanceof Binding binding) {
      members.addAll(binding.subjects());
    } else if (object instanceof Role role) {
      members.addAll(role.rules());
      members.addAll(role.aggregation());
    } else if (object instanceof Account account) {
      account.secrets().forEach(name -> members.add("secret " + name));
      account.imagePullSecrets().forEach(name -> members.add("pull secret " + name));
      entries.put("automount", String.valueOf(account.automountToken()));
    }
    members.forEach(member -> entries.put(member, true));
    return entries;
  }

  private static @Nullable String temporaryRecordOf(Binding binding) {
    return binding.metadata().annotations().get(ReservedKeys.TEMPORARY);
  }
}
