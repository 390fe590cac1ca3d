package io.github.rbacapply.testkit.assertions;

import io.github.rbacapply.internal.testkit.state.Scopes;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.RequestRecorder;
import io.kubernetes.client.openapi.ApiClient;
import java.util.Arrays;
import org.assertj.core.api.AbstractAssert;

/** Assertions about a reconcile, which they run. */
public final class ReconcileAssert
    extends AbstractAssert<ReconcileAssert, ReconcileAssert.Reconcile> {
  /** One pass of the code under test. */
  @FunctionalInterface
  public interface Reconcile {
    /** Reconciles once, sending every request through {@code client}. */
    void run(ApiClient client) throws Exception;
  }

  private final ApiClient client;

  ReconcileAssert(ApiClient client, Reconcile reconcile) {
    super(reconcile, ReconcileAssert.class);
    this.client = client;
  }

  /**
   * Runs it twice, and verifies that the second run sends no write, not even one that changes
   * nothing. It also fails if the first run is forbidden something and writes nothing.
   */
  public ReconcileAssert isIdempotent() {
    var first = new RequestRecorder();
    run(first);
    var second = new RequestRecorder();
    run(second);
    requireRequests(first, second);
    if (first.writes().stream().allMatch(request -> request.status() >= 400)) {
      // A reconcile that is denied everything writes nothing twice, and proves nothing.
      requests(first, "first run").wereNeverForbidden();
    }
    requests(second, "second run").wroteNothing();
    return this;
  }

  /** Runs it, and verifies that no request leaves {@code scope}. */
  public ReconcileAssert staysWithin(Scope scope) {
    var recorder = new RequestRecorder();
    try {
      run(recorder);
    } finally {
      // Straying usually ends in a 403, and explains it better than the exception does.
      requests(recorder, "reconcile").stayedWithin(scope);
    }
    requireRequests(recorder);
    return this;
  }

  private void run(RequestRecorder recorder) {
    try {
      actual.run(recorder.wrap(client));
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new AssertionError("The reconcile threw " + e, e);
    }
  }

  private void requireRequests(RequestRecorder... recorders) {
    if (Arrays.stream(recorders).allMatch(recorder -> recorder.requests().isEmpty())) {
      throw failure(
          "The reconcile sent no request through the client that it was given, so nothing was checked.");
    }
  }

  private RequestsAssert requests(RequestRecorder recorder, String name) {
    return new RequestsAssert(recorder.requests(), () -> Scopes.discover(client))
        .as("%s", descriptionText().isEmpty() ? name : descriptionText() + ", " + name);
  }
}
