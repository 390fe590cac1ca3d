/**
 * The front door for the fabric8 client and Java Operator SDK: models in and out, a transport, and
 * informers.
 */
@CheckReturnValue
@NullMarked
package io.github.rbacapply.fabric8;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.NullMarked;
