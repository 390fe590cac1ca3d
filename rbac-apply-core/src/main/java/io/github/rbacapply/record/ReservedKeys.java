package io.github.rbacapply.record;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.text.Digest;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The label keys, annotation keys and object names that this library reserves. */
@Internal
public final class ReservedKeys {
  private static final String DOMAIN = "rbacapply.github.io/";
  private static final String OWNER_PREFIX = "owner." + DOMAIN;

  /** The annotation that holds an {@link OwnershipRecord}. */
  public static final String OWNERSHIP = DOMAIN + "ownership";

  /** The label that finds temporary bindings, and the annotation that holds their record. */
  public static final String TEMPORARY = DOMAIN + "temporary";

  /** How the name of every temporary binding starts. */
  public static final String TEMPORARY_PREFIX = "rbac-apply-tmp-";

  private ReservedKeys() {}

  /** Returns the key of the label that finds one owner's objects. */
  public static String ownerLabel(Owner owner) {
    return OWNER_PREFIX + Digest.of(owner.manager(), owner.instance());
  }

  /**
   * Returns the key of the label that finds the objects of all instances of the owner's manager.
   */
  public static String managerLabel(Owner owner) {
    return "manager." + DOMAIN + Digest.of(owner.manager());
  }

  /** Returns the finalizer of a manager that cannot use its controller's. */
  public static String finalizer(String manager) {
    return DOMAIN + Digest.of(manager);
  }

  /**
   * Returns the names of the two bridges, then the keeper, that a replace of {@code target} may
   * use.
   */
  public static List<String> temporaryNames(ObjectKey target) {
    // Without the namespace, so that a role made for namespaces yet unknown can name them.
    String stem = TEMPORARY_PREFIX + Digest.of(target.kind().toString(), target.name());
    return List.of(stem + "-bridge", stem + "-bridge2", stem + "-keeper");
  }

  /** Returns the selector of the objects that have a label, whatever its value. */
  public static Selector selectorFor(String label) {
    return new Selector(Map.of(), Set.of(new Selector.Requirement(label, "Exists", Set.of())));
  }

  /** Returns {@code metadata} without any key of ours. */
  public static Metadata strip(Metadata metadata) {
    if (!Iterables.any(metadata.labels().keySet(), ReservedKeys::isReserved)
        && !Iterables.any(metadata.annotations().keySet(), ReservedKeys::isReserved)) {
      return metadata;
    }
    return new Metadata(
        Maps.filterKeys(metadata.labels(), key -> !isReserved(key)),
        Maps.filterKeys(metadata.annotations(), key -> !isReserved(key)),
        metadata.ownerReferences());
  }

  /** Returns how a record names an object. */
  static String nameOf(ObjectKey key) {
    return key.kind() + "/" + key.namespace() + "/" + key.name();
  }

  /** Returns whether a label or annotation key is ours. */
  public static boolean isReserved(String key) {
    return key.startsWith(DOMAIN) || key.contains("." + DOMAIN);
  }
}
