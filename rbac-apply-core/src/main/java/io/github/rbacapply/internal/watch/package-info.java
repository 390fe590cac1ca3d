/** Informers, and what they have seen. */
@NullMarked
package io.github.rbacapply.internal.watch;

import org.jspecify.annotations.NullMarked;
