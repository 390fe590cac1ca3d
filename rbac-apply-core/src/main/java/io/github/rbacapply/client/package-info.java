/** The front door for the official Kubernetes client: its models in and out, and its transport. */
@NullMarked
package io.github.rbacapply.client;

import org.jspecify.annotations.NullMarked;
