/**
 * YAML and JSON text to and from the model. Start at {@link
 * io.github.rbacapply.manifest.Manifests}.
 *
 * <p>Text becomes a tree that remembers lines and keeps scalars as typed; the tree becomes objects.
 * A field that goes unread could widen a grant, and a document that goes unread could get an object
 * pruned, so whatever is not understood is refused or reported.
 */
@CheckReturnValue
@NullMarked
package io.github.rbacapply.manifest;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.NullMarked;
