/** Requests: which ones find the state, sending, retries and the deadline. None of it is API. */
@NullMarked
package io.github.rbacapply.cluster;

import org.jspecify.annotations.NullMarked;
