package io.github.rbacapply.testkit.check;

/** Starts an operator. A check does so many times, and each must begin with nothing in memory. */
@FunctionalInterface
public interface Starter {
  /**
   * Starts the operator on what {@code launch} gives, and returns what stops it. It must not block
   * until the operator ends.
   */
  AutoCloseable start(Launch launch) throws Exception;
}
