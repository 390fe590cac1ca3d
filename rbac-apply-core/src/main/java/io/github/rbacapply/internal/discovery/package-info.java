/** Internal, and free to change in any release: a server's discovery documents. */
@NullMarked
package io.github.rbacapply.internal.discovery;

import org.jspecify.annotations.NullMarked;
