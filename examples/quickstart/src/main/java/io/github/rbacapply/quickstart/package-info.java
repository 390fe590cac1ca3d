/** A tour of the library that needs no cluster. */
@NullMarked
package io.github.rbacapply.quickstart;

import org.jspecify.annotations.NullMarked;
