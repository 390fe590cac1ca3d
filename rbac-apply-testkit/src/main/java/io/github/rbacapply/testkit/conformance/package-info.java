/**
 * A suite that checks any RBAC reconciler. Extend {@link
 * io.github.rbacapply.testkit.conformance.ReconcilerConformance}.
 */
@NullMarked
package io.github.rbacapply.testkit.conformance;

import org.jspecify.annotations.NullMarked;
