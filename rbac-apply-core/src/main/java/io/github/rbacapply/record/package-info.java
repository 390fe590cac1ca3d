/**
 * Reads and writes the labels and annotations that clusters keep, whose format is in
 * docs/ownership.md. None of it is API.
 */
@NullMarked
package io.github.rbacapply.record;

import org.jspecify.annotations.NullMarked;
