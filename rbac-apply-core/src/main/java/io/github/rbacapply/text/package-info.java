/** Text helpers. None of it is API. */
@NullMarked
package io.github.rbacapply.text;

import org.jspecify.annotations.NullMarked;
