/** An operator on Java Operator SDK that gives each Agent an account and a binding. */
@NullMarked
package io.github.rbacapply.examples.josdk;

import org.jspecify.annotations.NullMarked;
