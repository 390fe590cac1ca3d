package io.github.rbacapply.cli;

import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.merge.RuleMode;
import io.github.rbacapply.merge.SharedChange;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Owner;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what may be changed and removed. */
final class PolicyOptions {
  static final String OWNER_LABEL = "MANAGER[/INSTANCE]";
  static final String TAKE_OVER_LABELS =
      "Count unrecorded objects with these labels as the owner's, and so delete those that it does not want.";

  @Option(
      names = "--owner",
      paramLabel = OWNER_LABEL,
      description = "Record this owner on the objects, and prune those that it no longer wants.")
  @Nullable String owner;

  @Option(
      names = "--subjects",
      paramLabel = "MODE",
      description =
          "Which other subjects a binding loses: exact (all; the default), shared (those this owner added) or additive (none).")
  SubjectMode subjects = SubjectMode.EXACT;

  @Option(
      names = "--rules",
      paramLabel = "MODE",
      description = "Which other rules a role loses: exact (all; the default) or additive (none).")
  RuleMode rules = RuleMode.EXACT;

  @Option(
      names = "--allow-empty",
      description = "Let an input with no RBAC object prune all that --owner has.")
  boolean allowEmpty;

  @Option(
      names = "--adopt",
      paramLabel = "POLICY",
      description =
          "Which existing objects are taken on: never, unmanaged (not those of a server-side applier), unowned (those that nobody else gains or loses by; the default) or force.")
  @Nullable Adoption adoption;

  @Option(
      names = "--take-over",
      description =
          "Make the objects that exist this owner's, as if it had created them, also if Helm did.")
  boolean takeOver;

  @Option(names = "--take-over-labels", paramLabel = "SELECTOR", description = TAKE_OVER_LABELS)
  @Nullable String takeOverLabels;

  @Option(
      names = "--shared-change",
      paramLabel = "POLICY",
      description =
          "When a role that other owners share must change: refuse (the default) or overwrite.")
  SharedChange sharedChange = SharedChange.REFUSE;

  @Option(
      names = "--role-ref-change",
      paramLabel = "POLICY",
      description =
          "When a binding must grant another role: replace (with no gap; the default), recreate (delete, then create) or refuse.")
  RoleRefChange roleRefChange = RoleRefChange.REPLACE;

  Policy policy() {
    if (subjects == SubjectMode.SHARED && owner == null) {
      throw new InvalidInputException(
          "--subjects shared records who added each subject. Give --owner too.");
    }
    if (allowEmpty && owner == null) {
      throw new InvalidInputException("--allow-empty prunes what an owner has. Give --owner too.");
    }
    if (takeOver && adoption != null) {
      throw new InvalidInputException(
          "--take-over and --adopt both say which objects are taken on. Give one.");
    }
    Policy policy =
        LabelSelectors.takingOver(takeOverLabels)
            .with(subjects)
            .with(rules)
            .with(
                takeOver
                    ? Adoption.TAKE_OVER
                    : Objects.requireNonNullElse(adoption, Adoption.UNOWNED))
            .with(sharedChange)
            .with(roleRefChange);

    return owner == null ? policy : policy.ownedBy(parseOwner(owner));
  }

  /** The instance may hold slashes of its own, as {@code namespace/name} does. */
  static Owner parseOwner(String text) {
    String[] parts = text.split("/", 2);
    if (parts.length == 2 && parts[1].isBlank()) {
      throw new InvalidInputException(
          "--owner has nothing after its slash. Name the instance, or remove the slash.");
    }
    return Owner.of(parts[0], parts.length == 2 ? parts[1] : "");
  }
}
