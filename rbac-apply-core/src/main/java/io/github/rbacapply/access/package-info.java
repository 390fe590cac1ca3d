/**
 * Who may do what, answered without a cluster. Nothing here does I/O.
 *
 * <p>{@link io.github.rbacapply.access.Authorizer} answers one question, and {@link
 * io.github.rbacapply.access.Coverage} compares rules by what they permit.
 */
@NullMarked
package io.github.rbacapply.access;

import org.jspecify.annotations.NullMarked;
