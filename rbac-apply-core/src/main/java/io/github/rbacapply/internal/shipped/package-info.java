/** What Kubernetes itself installs. Not public API. */
@NullMarked
package io.github.rbacapply.internal.shipped;

import org.jspecify.annotations.NullMarked;
