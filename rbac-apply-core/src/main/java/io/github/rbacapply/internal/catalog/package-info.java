/** Internal, and free to change in any release: Kubernetes' resources and bootstrap policy. */
@NullMarked
package io.github.rbacapply.internal.catalog;

import org.jspecify.annotations.NullMarked;
