/** RBAC as one dependent resource of a Java Operator SDK workflow. */
@CheckReturnValue
@NullMarked
package io.github.rbacapply.josdk;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.NullMarked;
