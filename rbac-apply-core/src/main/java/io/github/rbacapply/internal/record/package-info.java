/**
 * Internal, and free to change in any release: reads and writes the labels and annotations that
 * clusters keep. The stored format itself, in docs/ownership.md, is not free to change.
 */
@NullMarked
package io.github.rbacapply.internal.record;

import org.jspecify.annotations.NullMarked;
