/** Pure answers to who may do what. */
@NullMarked
package io.github.rbacapply.access;

import org.jspecify.annotations.NullMarked;
