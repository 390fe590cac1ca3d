/** The API server's JSON to and from the model. None of it is API. */
@NullMarked
package io.github.rbacapply.json;

import org.jspecify.annotations.NullMarked;
