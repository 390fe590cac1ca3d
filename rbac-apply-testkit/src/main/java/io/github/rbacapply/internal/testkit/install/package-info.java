/** Reads manifests of any kind, and puts them into a test cluster. */
@NullMarked
package io.github.rbacapply.internal.testkit.install;

import org.jspecify.annotations.NullMarked;
