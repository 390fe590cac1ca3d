/**
 * Pure decisions: given a desired and an actual state, what must change. Start at {@link
 * io.github.rbacapply.merge.Merge}. Nothing here does I/O or modifies its input.
 *
 * <p>{@code ObjectMerge} decides about an object that is desired, and {@code Withdrawal} about one
 * that no longer is. Numbers in comments are those of the rules in docs/semantics.md.
 */
@CheckReturnValue
@NullMarked
package io.github.rbacapply.merge;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.NullMarked;
