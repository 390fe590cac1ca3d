/** Internal, and free to change in any release: looks at what a test cluster holds. */
@NullMarked
package io.github.rbacapply.internal.testkit.state;

import org.jspecify.annotations.NullMarked;
