/** Measures the library: pure code with JMH, and the rest beside its peers on a real API server. */
@NullMarked
package io.github.rbacapply.benchmarks;

import org.jspecify.annotations.NullMarked;
