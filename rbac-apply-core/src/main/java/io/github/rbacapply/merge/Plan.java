package io.github.rbacapply.merge;

import io.github.rbacapply.model.RbacObject;
import java.util.List;

/**
 * What an apply would do. Only this library implements it, and later releases may add methods;
 * {@code toString} prints a line per change.
 */
public interface Plan {
  /** Returns a change for each desired object and each that is no longer desired, in key order. */
  List<Change> changes();

  /** Returns what could not be searched for objects to prune or for temporary bindings. */
  List<Failure> searchFailures();

  /** Returns warnings about the plan as a whole, one printable line each. */
  List<String> notes();

  /**
   * Returns whether the cluster is as desired: nothing to write, nothing refused, nothing
   * unsearched.
   */
  boolean isConverged();

  /**
   * Returns the objects found, with those roles that their bindings grant and that could be read.
   */
  List<RbacObject> before();

  /** Returns the same objects as they will be if every change succeeds. */
  List<RbacObject> after();
}
