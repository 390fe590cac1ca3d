/** Helpers for rules that several packages share. Not public API. */
@NullMarked
package io.github.rbacapply.internal.rules;

import org.jspecify.annotations.NullMarked;
