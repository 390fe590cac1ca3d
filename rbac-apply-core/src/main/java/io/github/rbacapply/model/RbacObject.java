package io.github.rbacapply.model;

/** A role, a binding or an account. */
public sealed interface RbacObject permits Account, Binding, Role {
  /** Returns the object's identity. */
  ObjectKey key();

  /** Returns its labels, annotations and owner references. */
  Metadata metadata();

  /** Returns the same content under another key. */
  RbacObject withKey(ObjectKey key);

  /** Returns the same object with other metadata. */
  RbacObject withMetadata(Metadata metadata);
}
