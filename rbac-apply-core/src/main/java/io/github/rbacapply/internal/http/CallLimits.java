package io.github.rbacapply.internal.http;

import java.time.Duration;

/** How hard one call may try. */
public record CallLimits(Duration requestTimeout, Duration deadline, int attempts) {}
