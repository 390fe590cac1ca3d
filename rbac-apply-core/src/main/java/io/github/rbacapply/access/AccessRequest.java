package io.github.rbacapply.access;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.text.Text;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A call to the API server, as its authorizer sees it. Every part is literal: the verb {@code *} is
 * allowed only by a rule that holds {@code *}.
 */
public final class AccessRequest {
  private final String verb;
  private final String apiGroup;
  private final String resource;
  private final String namespace;
  private final String name;
  private final String url;

  private AccessRequest(
      String verb, String apiGroup, String resource, String namespace, String name, String url) {
    this.verb = requireNonNull(verb, "verb");
    this.apiGroup = requireNonNull(apiGroup, "apiGroup");
    this.resource = resource;
    this.namespace = requireNonNull(namespace, "namespace");
    this.name = requireNonNull(name, "name");
    this.url = url;
  }

  /**
   * Starts a request, as in {@code AccessRequest.to("get").onResource("apps",
   * "deployments").in("shop")}.
   *
   * @throws IllegalArgumentException if the verb is empty
   */
  public static Verb to(String verb) {
    checkArgument(!verb.isEmpty(), "The verb is empty. Name one, such as get.");
    return new Verb(verb);
  }

  /** A verb that waits for its resource or URL. */
  public static final class Verb {
    private final String verb;

    private Verb(String verb) {
      this.verb = verb;
    }

    /**
     * Returns a request for a cluster-scoped resource, or for a namespaced one across all
     * namespaces. Add {@link AccessRequest#in} to ask about one namespace.
     *
     * @param apiGroup empty for the core group
     * @param resource such as {@code pods} or {@code pods/log}
     * @throws IllegalArgumentException if the resource is empty, or the group has a version
     */
    public AccessRequest onResource(String apiGroup, String resource) {
      checkArgument(
          !resource.isEmpty(),
          "The resource is empty. Give the group, then a resource such as pods.");
      checkArgument(
          !apiGroup.contains("/"),
          "The group %s has a version, so no rule would match it. Leave that out.",
          Text.quoted(apiGroup));
      return new AccessRequest(verb, apiGroup, resource, "", "", "");
    }

    /**
     * Returns a request for a non-resource URL, such as {@code /metrics}.
     *
     * @throws IllegalArgumentException if the URL is empty
     */
    public AccessRequest onUrl(String url) {
      checkArgument(!url.isEmpty(), "The URL is empty. Give a path, such as /metrics.");
      return new AccessRequest(verb, "", "", "", "", url);
    }
  }

  /**
   * Returns this request inside a namespace; an empty one means none.
   *
   * @throws IllegalStateException if this request is for a URL
   */
  public AccessRequest in(String namespace) {
    checkState(url.isEmpty(), "A request for a URL has no namespace.");
    return new AccessRequest(verb, apiGroup, resource, namespace, name, url);
  }

  /**
   * Returns this request for one object; an empty name means none. A real POST that creates an
   * object carries no name.
   *
   * @throws IllegalStateException if this request is for a URL
   */
  public AccessRequest named(String name) {
    checkState(url.isEmpty(), "A request for a URL has no name.");
    return new AccessRequest(verb, apiGroup, resource, namespace, name, url);
  }

  /**
   * Returns this request with the namespace and name that a real call carries.
   *
   * <p>A call for a cluster-scoped resource has no namespace, except that one for a single
   * Namespace is inside that namespace. The verbs {@code bind} and {@code use}, and those that
   * Kubernetes does not define, keep theirs, since whoever asks for them chooses it. So does a
   * resource that the catalogue lacks. A {@code deletecollection} has no name.
   */
  @Internal
  public AccessRequest asSent(ResourceCatalog catalog) {
    if (!url.isEmpty()) {
      return this;
    }
    AccessRequest call = verb.equals("deletecollection") ? named("") : this;
    if (catalog.scopeOf(apiGroup, resource) != ResourceScope.CLUSTER
        || !SpellingChecks.VERBS.contains(verb)
        || verb.equals("bind")
        || verb.equals("use")) {
      return call;
    }
    if (!isForOneNamespace()) {
      return call.in("");
    }
    String own = name.isEmpty() ? namespace : name;
    return call.in(own).named(own);
  }

  private boolean isForOneNamespace() {
    // A named create is a server-side apply, whose path is the object's own.
    boolean isForAll =
        Set.of("list", "watch", "deletecollection").contains(verb)
            || (verb.equals("create") && name.isEmpty());
    return apiGroup.isEmpty()
        && Set.of("namespaces", "namespaces/status", "namespaces/finalize").contains(resource)
        && !isForAll;
  }

  /** Returns the verb. */
  public String verb() {
    return verb;
  }

  /** Returns the API group, which is empty for the core group and for a URL. */
  public String apiGroup() {
    return apiGroup;
  }

  /** Returns the resource with its subresource, such as {@code pods/log}; empty for a URL. */
  public String resource() {
    return resource;
  }

  /** Returns the namespace, or the empty string. */
  public String namespace() {
    return namespace;
  }

  /** Returns the object's name, or the empty string. */
  public String name() {
    return name;
  }

  /** Returns the non-resource URL, or the empty string. */
  public String url() {
    return url;
  }

  boolean isPermittedBy(Rule rule) {
    if (!holds(rule.verbs(), verb)) {
      return false;
    }
    if (!url.isEmpty()) {
      return rule.nonResourceUrls().stream().anyMatch(this::urlMatches);
    }
    int slash = resource.indexOf('/');
    return holds(rule.apiGroups(), apiGroup)
        && (holds(rule.resources(), resource)
            || (slash >= 0 && rule.resources().contains("*" + resource.substring(slash))))
        && (rule.resourceNames().isEmpty() || rule.resourceNames().contains(name));
  }

  private boolean urlMatches(String pattern) {
    return pattern.endsWith("*")
        ? url.startsWith(CharMatcher.is('*').trimTrailingFrom(pattern))
        : url.equals(pattern);
  }

  private static boolean holds(Set<String> values, String value) {
    return values.contains(value) || values.contains("*");
  }

  private List<String> parts() {
    return List.of(verb, apiGroup, resource, namespace, name, url);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AccessRequest request && parts().equals(request.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  /** Returns text such as {@code get deployments.apps named web in namespace shop}. */
  @Override
  public String toString() {
    if (!url.isEmpty()) {
      return Text.printable(verb + " " + url);
    }
    return Text.printable(
        verb
            + " "
            + new GroupResource(apiGroup, resource)
            + (name.isEmpty() ? "" : " named " + name)
            + (namespace.isEmpty() ? " cluster-wide" : " in namespace " + namespace));
  }
}
