/** Internal, and free to change in any release: sends requests, with retries and a deadline. */
@NullMarked
package io.github.rbacapply.internal.http;

import org.jspecify.annotations.NullMarked;
