/** The front door for the official Kubernetes client: its models in and out, and its transport. */
@CheckReturnValue
@NullMarked
package io.github.rbacapply.client;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.NullMarked;
