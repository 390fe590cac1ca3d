package io.github.rbacapply.cluster;

import io.github.rbacapply.Internal;
import java.time.Duration;

/** How hard one call may try. */
@Internal
public record CallLimits(Duration requestTimeout, Duration deadline, int attempts) {}
