package io.github.rbacapply.plan;

import io.github.rbacapply.Internal;
import io.github.rbacapply.merge.Gone;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.List;
import java.util.Set;

/** What the state machine asks the applier to do next. */
@Internal
public sealed interface Step {
  /** A step that changes the cluster. Its result is {@link StepResult.Written}. */
  sealed interface Write extends Step {
    ObjectKey key();
  }

  /** Creates an object, with the fields of its predecessor that the model does not know. */
  record Create(RbacObject object, String unmodelled) implements Write {
    @Override
    public ObjectKey key() {
      return object.key();
    }
  }

  /** Changes an object into {@code result}, if it is still as it was read. */
  record Patch(Stored actual, RbacObject result) implements Write {
    @Override
    public ObjectKey key() {
      return actual.key();
    }
  }

  /** Deletes an object, if it is still as it was read. */
  record Delete(Stored actual) implements Write {
    @Override
    public ObjectKey key() {
      return actual.key();
    }
  }

  /** Asks what the server would make of this patch. Its result is {@link StepResult.Admitted}. */
  record DryRunPatch(Patch patch) implements Step {}

  /** Asks what the server would make of this object. Its result is {@link StepResult.Admitted}. */
  record DryRunCreate(RbacObject object) implements Step {}

  /** Asks whether the caller may delete this object, which need not exist. */
  record DryRunDelete(ObjectKey key) implements Step {}

  /** Asks whether the caller has {@code escalate} on a role whose create met {@code denial}. */
  record ReviewEscalate(Role role, StepResult.Failed denial) implements Step {}

  /** Waits before another attempt. {@link StepResult.Verdict} says whether one is allowed. */
  record BackOff(StepResult.Failed cause) implements Step {}

  /** Reads an object and its temporary bindings again. */
  record Read(ObjectKey key) implements Step {}

  /** Reads these objects, which a cache has shown so. Its result is {@link StepResult.Shown}. */
  record ReadAll(List<LiveObject> cached) implements Step {}

  /**
   * Asks whether all that each of these names is gone. Its result is {@link StepResult.Vanished}.
   */
  record AskIfGone(List<Gone> doubts) implements Step {}

  /** Lists anyone's bindings to {@code boundRoles}, and reads {@code unknownRoles}. */
  record Survey(Set<ObjectKey> boundRoles, Set<ObjectKey> unknownRoles) implements Step {}

  /** Asks who the client's credentials stand for. Its result is a {@link Caller}. */
  record WhoAmI() implements Step {}
}
