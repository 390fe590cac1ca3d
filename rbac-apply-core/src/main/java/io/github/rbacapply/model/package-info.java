/**
 * Immutable values for RBAC objects and accounts.
 *
 * <p>Each value canonicalises itself, so order, repeats and server defaults never make two values
 * differ. A value can hold whatever a server stores; a {@link io.github.rbacapply.model.Bundle}
 * holds only what is fit to apply. An absent namespace is the empty string.
 */
@CheckReturnValue
@NullMarked
package io.github.rbacapply.model;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.NullMarked;
