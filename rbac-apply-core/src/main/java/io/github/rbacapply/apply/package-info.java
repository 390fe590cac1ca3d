/** Carries a plan out. Start at {@link io.github.rbacapply.apply.RbacApplier}. */
@NullMarked
package io.github.rbacapply.apply;

import org.jspecify.annotations.NullMarked;
