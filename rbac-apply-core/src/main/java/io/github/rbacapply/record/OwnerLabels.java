package io.github.rbacapply.record;

import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Owner;
import java.util.Map;

/**
 * The keys of the labels that find an owner's objects. They are hashes, so a call works them out
 * once.
 *
 * @param owner the owner
 * @param ownerKey finds this owner's objects
 * @param managerKey finds those of all instances of its manager
 */
@Internal
public record OwnerLabels(Owner owner, String ownerKey, String managerKey) {
  public static OwnerLabels of(Owner owner) {
    return new OwnerLabels(owner, ReservedKeys.ownerLabel(owner), ReservedKeys.managerLabel(owner));
  }

  Map<String, String> asMap() {
    return Map.of(ownerKey, "", managerKey, "");
  }
}
