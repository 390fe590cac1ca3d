/**
 * Internal, and free to change in any release: makes every decision of a call, with no I/O.
 *
 * <p>{@code Planner} turns a {@code Snapshot} into a plan. {@code Reconciliation} is the state
 * machine that carries the plan out, wave by wave as {@code Schedule} orders it, with an {@code
 * ObjectReconciliation} for each object. That names the next {@code Step} and is told the result.
 * Numbers in comments are those of the rules in docs/semantics.md.
 */
@NullMarked
package io.github.rbacapply.internal.plan;

import org.jspecify.annotations.NullMarked;
