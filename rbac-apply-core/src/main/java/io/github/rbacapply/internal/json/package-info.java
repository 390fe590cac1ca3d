/** Internal, and free to change in any release: the API server's JSON to and from the model. */
@NullMarked
package io.github.rbacapply.internal.json;

import org.jspecify.annotations.NullMarked;
