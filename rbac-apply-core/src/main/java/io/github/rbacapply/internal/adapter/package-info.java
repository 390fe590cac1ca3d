/** Internal, and free to change in any release: what the adapters for Kubernetes clients share. */
@NullMarked
package io.github.rbacapply.internal.adapter;

import org.jspecify.annotations.NullMarked;
