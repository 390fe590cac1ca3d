/**
 * The front door for the fabric8 client and Java Operator SDK: models in and out, a transport, and
 * informers.
 */
@NullMarked
package io.github.rbacapply.fabric8;

import org.jspecify.annotations.NullMarked;
