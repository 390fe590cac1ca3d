/**
 * Internal, and free to change in any release: decides about one object. {@code ObjectMerge} does
 * so for an object that is desired, and {@code Withdrawal} for one that no longer is. Numbers in
 * comments are those of the rules in docs/semantics.md.
 */
@NullMarked
package io.github.rbacapply.internal.merge;

import org.jspecify.annotations.NullMarked;
