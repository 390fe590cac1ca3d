package io.github.rbacapply.apply;

import io.github.rbacapply.internal.http.CallLimits;
import io.github.rbacapply.internal.http.Parallel;
import org.jspecify.annotations.Nullable;

/** What the builder chose for an applier, apart from its scope. */
record ApplierSettings(
    Cluster cluster,
    String fieldManager,
    CallLimits limits,
    Parallel parallel,
    Listener listener,
    @Nullable RbacCache cache) {}
