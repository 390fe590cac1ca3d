/** Internal, and free to change in any release: text helpers. */
@NullMarked
package io.github.rbacapply.internal.text;

import org.jspecify.annotations.NullMarked;
