package io.github.rbacapply.merge;

/** A removal that happens only on request, through {@link Policy#allowing}. */
public enum Removal {

  /** Deletes adopted objects that are no longer desired, where otherwise they are released. */
  OF_ADOPTED_OBJECTS,
  /** Lets {@code deleteAll} and the sweep remove the caller's own account, bindings and roles. */
  OF_OWN_ACCESS
}
