package io.github.rbacapply.merge;

/**
 * Why something was refused or failed. Only this library implements it, and later releases may add
 * methods.
 */
public interface Failure {
  /** Returns the stable reason. */
  Reason reason();

  /** Returns one printable line that names the object, the cause and the fix. */
  String message();

  /** Returns whether trying again can help even if nobody fixes anything. */
  boolean isRetryable();
}
