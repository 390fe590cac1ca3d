/** Works out the rights that recorded requests need, and compares them with a bundle. No I/O. */
@NullMarked
package io.github.rbacapply.internal.testkit.rights;

import org.jspecify.annotations.NullMarked;
