/**
 * Clusters and tools for testing code that reads and writes Kubernetes RBAC.
 *
 * <p>Annotate a test with {@link io.github.rbacapply.testkit.RealCluster} or {@link
 * io.github.rbacapply.testkit.InMemoryCluster} and take a {@link
 * io.github.rbacapply.testkit.TestCluster} parameter. Wrap its clients in a {@link
 * io.github.rbacapply.testkit.RequestRecorder} to see what was sent, and in a {@link
 * io.github.rbacapply.testkit.FaultInjector} to make requests fail. {@link
 * io.github.rbacapply.testkit.ShippedOperator} runs an operator under the rights that it ships.
 */
@NullMarked
package io.github.rbacapply.testkit;

import org.jspecify.annotations.NullMarked;
