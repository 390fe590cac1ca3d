/**
 * Who may do what, answered without a cluster. Nothing here does I/O.
 *
 * <p>{@link io.github.rbacapply.access.Authorizer} answers one question, {@link
 * io.github.rbacapply.access.AccessDiff} compares two states, {@link
 * io.github.rbacapply.access.Checks} finds faults in a bundle, and {@link
 * io.github.rbacapply.access.LeastRights} works out what it takes to apply one.
 */
@CheckReturnValue
@NullMarked
package io.github.rbacapply.access;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.NullMarked;
