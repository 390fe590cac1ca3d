/**
 * Makes every decision of a call, with no I/O. Only {@link io.github.rbacapply.plan.Planner} is
 * API.
 *
 * <p>{@code Reconciliation} is the state of a call. In each round {@code Order} asks {@code
 * Dependencies}, which has the three rules, and gives some objects a turn. In its turn an {@code
 * ObjectReconciliation} names one {@code Step} after another and is told each result. Numbers in
 * comments are those of the rules in docs/semantics.md.
 */
@NullMarked
package io.github.rbacapply.plan;

import org.jspecify.annotations.NullMarked;
