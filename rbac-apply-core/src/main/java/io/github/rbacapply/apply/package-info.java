/** Carries a plan out. Start at {@link io.github.rbacapply.apply.RbacApplier}. */
@CheckReturnValue
@NullMarked
package io.github.rbacapply.apply;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.NullMarked;
