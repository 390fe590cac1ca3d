/** An operator on the official client that gives each Agent an account and a binding. */
@NullMarked
package io.github.rbacapply.examples.operator;

import org.jspecify.annotations.NullMarked;
