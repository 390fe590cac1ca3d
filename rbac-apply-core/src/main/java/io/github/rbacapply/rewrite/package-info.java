/**
 * Changes where a bundle grants its access. Nothing here does I/O, and inputs are never modified.
 *
 * <p>{@link io.github.rbacapply.rewrite.Move} takes an install to another namespace, {@link
 * io.github.rbacapply.rewrite.Copy} repeats a RoleBinding in more namespaces, and {@link
 * io.github.rbacapply.rewrite.Narrow} confines a ClusterRoleBinding to some.
 */
@CheckReturnValue
@NullMarked
package io.github.rbacapply.rewrite;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.NullMarked;
