/** Finds, starts and stops real API servers. Not API. */
@NullMarked
package io.github.rbacapply.internal.testkit.server;

import org.jspecify.annotations.NullMarked;
