/** Internal, and free to change in any release: what the model's types keep from their users. */
@NullMarked
package io.github.rbacapply.model.internal;

import org.jspecify.annotations.NullMarked;
