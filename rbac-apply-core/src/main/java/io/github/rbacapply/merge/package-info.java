/**
 * Pure decisions: given a desired and an actual state, what must change. Start at {@link
 * io.github.rbacapply.merge.Merge}. Nothing here does I/O or modifies its input.
 */
@CheckReturnValue
@NullMarked
package io.github.rbacapply.merge;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.NullMarked;
