package io.github.rbacapply.testkit.assertions;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.internal.testkit.state.Scopes;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.RecordedRequest;
import io.github.rbacapply.text.Text;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.assertj.core.api.AbstractAssert;

/** Assertions about recorded requests. */
public final class RequestsAssert extends AbstractAssert<RequestsAssert, List<RecordedRequest>> {
  private static final int MOST_SHOWN = 10;

  private Supplier<ResourceCatalog> moreScopes;

  RequestsAssert(List<RecordedRequest> requests, Supplier<ResourceCatalog> moreScopes) {
    super(requests, RequestsAssert.class);
    // In Guava's android flavour, this is no java.util.function.Supplier.
    var once = Suppliers.memoize(moreScopes::get);
    this.moreScopes = () -> requireNonNull(once.get());
  }

  /** Adds the scopes of custom resources, for {@link #stayedWithin}. */
  public RequestsAssert knowing(ResourceCatalog more) {
    ResourceCatalog both = moreScopes.get().plus(more);
    moreScopes = () -> both;
    return this;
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
   * reviews of itself do not count. It also fails for a list or watch with no namespace if the
   * resource's scope is unknown.
   */
  public RequestsAssert stayedWithin(Scope scope) {
    return none("no request outside " + scope, request -> !isWithin(scope, request));
  }

  private boolean isWithin(Scope scope, RecordedRequest request) {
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
    return scope.includesClusterScoped() && isClusterScoped(request);
  }

  private boolean isClusterScoped(RecordedRequest request) {
    ResourceScope scope = ResourceCatalog.builtIn().scopeOf(request.apiGroup(), request.resource());
    if (scope == ResourceScope.UNKNOWN && Set.of("list", "watch").contains(request.verb())) {
      scope = moreScopes.get().scopeOf(request.apiGroup(), request.resource());
      if (scope == ResourceScope.UNKNOWN) {
        throw failure(
            "The scope of the resource in \"%s\" is unknown, so the request may span all namespaces. With assertThatRequests: %s",
            request, Scopes.WAYS_TO_SAY);
      }
    }
    // A server takes no other verb across all namespaces.
    return scope != ResourceScope.NAMESPACED;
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
