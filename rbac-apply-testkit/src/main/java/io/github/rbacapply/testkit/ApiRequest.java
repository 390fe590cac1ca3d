package io.github.rbacapply.testkit;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import java.util.stream.Stream;

/** A request as the API server reads it. Parts that it lacks are empty strings. */
public sealed class ApiRequest permits RecordedRequest {
  private final RequestInfo info;

  ApiRequest(RequestInfo info) {
    this.info = info;
  }

  final RequestInfo info() {
    return info;
  }

  /** Returns the HTTP method, such as {@code POST}. */
  public final String method() {
    return info.http().method();
  }

  /** Returns the RBAC verb, such as {@code create}, {@code list} or {@code watch}. */
  public final String verb() {
    return info.verb();
  }

  /** Returns the URL's path, percent-encoded and without the query. */
  public final String path() {
    return info.http().url().encodedPath();
  }

  /** Returns the API group, which is empty for the core group. */
  public final String apiGroup() {
    return info.group();
  }

  /** Returns the plural name, such as {@code rolebindings}; empty for discovery and other URLs. */
  public final String resource() {
    return info.resource();
  }

  /** Returns the subresource, such as {@code token}. */
  public final String subresource() {
    return info.subresource();
  }

  /** Returns the namespace; empty for a cluster-wide request. A Namespace counts as in itself. */
  public final String namespace() {
    return info.namespace();
  }

  /** Returns the object's name, which for a create comes from the JSON body. */
  public final String name() {
    return info.name().isEmpty() && verb().equals("create")
        ? JsonTree.string(JsonTree.parseOrEmpty(body()), "metadata", "name")
        : info.name();
  }

  /** Returns the label selector. */
  public final String labelSelector() {
    return info.query("labelSelector");
  }

  /** Returns the field selector. */
  public final String fieldSelector() {
    return info.query("fieldSelector");
  }

  /** Returns the token with which a list asks for a later page. */
  public final String continueToken() {
    return info.query("continue");
  }

  /** Returns the request's body as text. */
  public final String body() {
    return info.body();
  }

  /** Returns whether the server treats this as a dry run. A delete's body overrules its query. */
  public final boolean isDryRun() {
    return info.isDryRun();
  }

  /** Returns whether this creates, changes or deletes, dry run or not. Reviews are not writes. */
  public final boolean isWrite() {
    return info.isWrite();
  }

  /** Returns text such as {@code create rolebindings ops/viewers (dry run)}. */
  @Override
  public String toString() {
    String object =
        Stream.of(namespace(), name(), subresource())
            .filter(part -> !part.isEmpty())
            .collect(joining("/"));
    return Stream.of(
            verb(),
            resource().isEmpty() ? path() : resource(),
            object,
            labelSelector(),
            fieldSelector(),
            isDryRun() ? "(dry run)" : "")
        .filter(part -> !part.isEmpty())
        .collect(joining(" "));
  }
}
