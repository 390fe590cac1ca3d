/** Applies Kubernetes RBAC idempotently. Start at {@link io.github.rbacapply.apply.RbacApplier}. */
@NullMarked
package io.github.rbacapply;

import org.jspecify.annotations.NullMarked;
