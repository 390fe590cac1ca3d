/**
 * Tests the RBAC of any operator, driven by its own custom resources. Start with {@link
 * io.github.rbacapply.testkit.check.OperatorCheck}.
 */
@NullMarked
package io.github.rbacapply.testkit.check;

import org.jspecify.annotations.NullMarked;
