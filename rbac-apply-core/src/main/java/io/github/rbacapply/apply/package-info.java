/**
 * Carries a plan out. Start at {@link io.github.rbacapply.apply.RbacApplier}. This is the only
 * package with clocks, threads and retries.
 */
@NullMarked
package io.github.rbacapply.apply;

import org.jspecify.annotations.NullMarked;
