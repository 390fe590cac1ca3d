/** Informers, and what they have seen. None of it is API. */
@NullMarked
package io.github.rbacapply.watch;

import org.jspecify.annotations.NullMarked;
