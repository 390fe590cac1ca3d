/** The HTTP plumbing that the testkit's clusters and wrappers share. Not API. */
@NullMarked
package io.github.rbacapply.internal.testkit.http;

import org.jspecify.annotations.NullMarked;
