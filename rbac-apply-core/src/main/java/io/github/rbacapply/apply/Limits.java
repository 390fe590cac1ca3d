package io.github.rbacapply.apply;

import java.time.Duration;

/** How hard one call may try. */
record Limits(Duration requestTimeout, Duration deadline, int attempts, int concurrency) {}
