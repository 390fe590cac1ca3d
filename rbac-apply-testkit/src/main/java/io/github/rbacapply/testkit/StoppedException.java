package io.github.rbacapply.testkit;

/** Thrown by every request of a client that a {@link FaultInjector} has stopped, as in a crash. */
public final class StoppedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  StoppedException(String message) {
    super(message);
  }
}
