package io.github.rbacapply.apply;

import io.github.rbacapply.internal.http.CallLimits;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** What the builder chose for an applier, apart from its scope. */
record ApplierSettings(
    Cluster cluster,
    String fieldManager,
    CallLimits limits,
    int concurrency,
    @Nullable ExecutorService executor,
    Listener listener,
    @Nullable RbacCache cache,
    ObjectLocks locks,
    FailureAges failureAges) {}
