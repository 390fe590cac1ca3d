/**
 * Internal, and free to change in any release: the merge itself.
 *
 * <p>{@code ObjectMerge} and {@code Withdrawal} decide about one object, {@code Planner} about a
 * bundle. {@code Schedule} orders the decisions, and {@code Steps} turns one into requests.
 */
@NullMarked
package io.github.rbacapply.merge.internal;

import org.jspecify.annotations.NullMarked;
