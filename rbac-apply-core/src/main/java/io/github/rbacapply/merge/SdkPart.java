package io.github.rbacapply.merge;

import io.github.rbacapply.Internal;
import io.github.rbacapply.model.ObjectKey;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a call knows because a dependent of the Java Operator SDK makes it (8.8).
 *
 * @param name the name that is recorded on the desired objects; empty for the owner's main part
 * @param prunable the only objects that may be pruned, or null if the owner has no other part
 * @param unrecorded objects that no label finds, and that are pruned if they name our resource
 */
@Internal
public record SdkPart(String name, @Nullable Set<ObjectKey> prunable, Set<ObjectKey> unrecorded) {
  /** The only part of an owner. */
  public static final SdkPart WHOLE = new SdkPart("", null, Set.of());

  /** Returns the part that a call is for. Any other caller's is the whole. */
  public static SdkPart of(Policy policy) {
    return policy.sdkPart().orElse(WHOLE);
  }

  public boolean mayPrune(ObjectKey key) {
    return prunable == null || prunable.contains(key);
  }
}
