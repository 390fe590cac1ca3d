package io.github.rbacapply.testkit.assertions;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.RecordedRequest;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Predicate;
import org.assertj.core.api.AbstractAssert;

/** Assertions about recorded requests. */
public final class RequestsAssert extends AbstractAssert<RequestsAssert, List<RecordedRequest>> {
  private static final int MOST_SHOWN = 10;

  RequestsAssert(List<RecordedRequest> requests) {
    super(requests, RequestsAssert.class);
  }

  /** Verifies that nothing was created, changed or deleted, nor tried to be. */
  public RequestsAssert wroteNothing() {
    return none("no write", RecordedRequest::isWrite);
  }

  /** Verifies that no request got 403. */
  public RequestsAssert wereNeverForbidden() {
    return none("no forbidden request", request -> request.status() == 403);
  }

  /**
   * Verifies that no request, not even a read, left {@code scope}. Discovery and the caller's
   * reviews of itself do not count.
   */
  public RequestsAssert stayedWithin(Scope scope) {
    return none("no request outside " + scope, request -> !isWithin(scope, request));
  }

  private static boolean isWithin(Scope scope, RecordedRequest request) {
    if (EnumSet.allOf(Kind.class).stream()
        .anyMatch(
            kind ->
                !scope.kinds().contains(kind)
                    && kind.apiGroup().equals(request.apiGroup())
                    && kind.resource().equals(request.resource()))) {
      return false;
    }
    if (request.resource().isEmpty()
        || request.resource().startsWith("selfsubject")
        || scope.namespaces().isEmpty()) {
      return true;
    }
    if (!request.namespace().isEmpty()) {
      return scope.namespaces().get().contains(request.namespace());
    }
    // With no namespace, a request for a namespaced resource spans them all.
    return scope.includesClusterScoped()
        && ResourceCatalog.builtIn().scopeOf(request.apiGroup(), request.resource())
            != ResourceScope.NAMESPACED;
  }

  private RequestsAssert none(String expected, Predicate<RecordedRequest> offends) {
    List<RecordedRequest> offending = actual.stream().filter(offends).toList();
    if (!offending.isEmpty()) {
      throw failure(
          "Expected %s, but %d of %d were:%n  %s",
          expected,
          offending.size(),
          actual.size(),
          offending.stream()
              .limit(MOST_SHOWN)
              .map(RequestsAssert::describe)
              .collect(joining("\n  ")));
    }
    return this;
  }

  private static String describe(RecordedRequest request) {
    boolean showsBody =
        request.isWrite() && !request.resource().equals("secrets") && !request.body().isEmpty();
    return request + (showsBody ? " " + Text.printable(Text.shortened(request.body(), 400)) : "");
  }
}
