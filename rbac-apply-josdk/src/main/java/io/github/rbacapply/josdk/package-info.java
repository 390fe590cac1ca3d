/** RBAC as one dependent resource of a Java Operator SDK workflow. */
@NullMarked
package io.github.rbacapply.josdk;

import org.jspecify.annotations.NullMarked;
