/** Internal, and free to change in any release: which requests find the state of a cluster. */
@NullMarked
package io.github.rbacapply.internal.read;

import org.jspecify.annotations.NullMarked;
