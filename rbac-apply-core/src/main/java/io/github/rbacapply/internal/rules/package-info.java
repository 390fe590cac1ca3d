/** Internal, and free to change in any release: comparing and validating rules and objects. */
@NullMarked
package io.github.rbacapply.internal.rules;

import org.jspecify.annotations.NullMarked;
