package io.github.rbacapply.merge;

/** Why an object is not as desired. The names are stable; later releases may add constants. */
public enum Reason {
  /** The server denied the request: rights, credentials, a quota or an admission rule. */
  FORBIDDEN,
  /** The caller would grant rights that it does not hold. */
  ESCALATION,
  /** The role that a binding names does not exist. */
  ROLE_MISSING,
  /** The object's namespace does not exist. */
  NAMESPACE_MISSING,
  /** The object's namespace is being deleted. */
  NAMESPACE_TERMINATING,
  /** Someone else holds the object. */
  CONFLICT,
  /** Others kept changing the object while we tried to. */
  CONTENDED,
  /** The server found the object invalid. */
  INVALID,
  /** The object, or our record on it, exceeds a limit of the server. */
  TOO_LARGE,
  /** The server failed, throttled us or did not answer in time. */
  UNAVAILABLE,
  /** The object lies outside the applier's scope. */
  OUT_OF_SCOPE,
  /** The object is built in, or opts out of updates. */
  PROTECTED,
  /** The object has been deleted but waits for finalizers. A binding still authorises meanwhile. */
  TERMINATING,
  /** Our record on the object is damaged, or comes from a later release. */
  UNREADABLE_RECORD,
  /** The binding needs another role, and replacing it is unsafe or ruled out by the policy. */
  ROLE_REF_IMMUTABLE,
  /** The change relies on another that failed. */
  HELD_BACK,
  /** The calling thread was interrupted. */
  INTERRUPTED
}
