package io.github.rbacapply.apply;

import io.github.rbacapply.cluster.CallLimits;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an applier was given, apart from its policy and the scope of its calls.
 *
 * @param wholeScope the builder's scope, which {@link RbacApplier#within} does not narrow
 */
record ApplierSettings(
    Cluster cluster,
    Supplier<Scope> wholeScope,
    String fieldManager,
    CallLimits limits,
    int concurrency,
    @Nullable ExecutorService executor,
    LoggingListener listener,
    @Nullable RbacCache cache,
    ObjectLocks locks,
    FailureAges failureAges,
    Consumer<RbacObject> beforeEachWrite) {
  ApplierSettings with(Consumer<RbacObject> hook) {
    return new ApplierSettings(
        cluster,
        wholeScope,
        fieldManager,
        limits,
        concurrency,
        executor,
        listener,
        cache,
        locks,
        failureAges,
        hook);
  }
}
