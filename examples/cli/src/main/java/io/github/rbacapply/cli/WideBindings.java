package io.github.rbacapply.cli;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.RoleRef;
import java.util.List;

/**
 * Catches a {@code --narrow} that narrows nothing, because the old binding is not ours to prune.
 */
final class WideBindings {
  private WideBindings() {}

  /** Reports those of {@code keys} that the cluster still has, and returns the exit status. */
  static int report(List<ObjectKey> keys, RbacApplier reader, Terminal terminal) {
    if (keys.isEmpty()) {
      return ExitStatus.DONE;
    }
    // A plan reads the objects that it is given, and changes nothing.
    Plan probe =
        reader.plan(
            Bundle.of(
                keys.stream().map(key -> Binding.of(key, RoleRef.clusterRole("view"))).toList()));
    probe.changes().stream()
        .filter(change -> change.refusal().isPresent() && change.before().isEmpty())
        .forEach(
            change ->
                terminal.note(
                    "warning: "
                        + change.key()
                        + " could not be read. If it exists, it still grants everywhere."));
    return report(keys, probe.before(), terminal);
  }

  /** Reports those of {@code keys} that are among {@code actual}, and returns the exit status. */
  static int report(List<ObjectKey> keys, List<RbacObject> actual, Terminal terminal) {
    List<RbacObject> wide =
        actual.stream()
            .filter(
                object ->
                    keys.contains(object.key())
                        && object instanceof Binding binding
                        && !binding.subjects().isEmpty())
            .toList();
    wide.forEach(
        binding ->
            terminal.note(
                "error: "
                    + binding.key()
                    + " still grants its role in every namespace. Delete it, or first apply without --narrow under the same --owner."));
    return wide.isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
  }
}
