package io.github.rbacapply.access;

import java.util.List;

/** Whether a request is allowed, and why. */
public final class Decision {
  private final String question;
  private final boolean allowed;
  private final List<Grant> grants;
  private final String message;

  Decision(String question, boolean allowed, List<Grant> grants, String message) {
    this.question = question;
    this.allowed = allowed;
    this.grants = List.copyOf(grants);
    this.message = message;
  }

  /** Returns whether the request is allowed. */
  public boolean isAllowed() {
    return allowed;
  }

  /**
   * Returns every binding and rule that allows the request, in the bindings' key order. A member of
   * {@code system:masters} is allowed without any.
   */
  public List<Grant> grants() {
    return grants;
  }

  /** Returns, for people, what allows the request or why nothing does. The wording may change. */
  public String message() {
    return message;
  }

  /** Returns who asked for what, the answer and the message. */
  @Override
  public String toString() {
    return question + ": " + message;
  }
}
