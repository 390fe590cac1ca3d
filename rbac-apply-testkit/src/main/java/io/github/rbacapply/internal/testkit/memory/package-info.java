/**
 * An API server for RBAC objects, accounts and namespaces that lives in memory. Not API.
 *
 * <p>It is written from the behaviour of kube-apiserver 1.34 and uses nothing of the library that
 * it helps to test. Objects are JSON trees, which nobody changes once they are stored.
 */
@NullMarked
package io.github.rbacapply.internal.testkit.memory;

import org.jspecify.annotations.NullMarked;
