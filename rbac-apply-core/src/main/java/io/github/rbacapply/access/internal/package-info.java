/** Internal, and free to change in any release: the catalogue of scopes, and findings. */
@NullMarked
package io.github.rbacapply.access.internal;

import org.jspecify.annotations.NullMarked;
