package io.github.rbacapply.internal.testkit.memory;

import com.google.common.base.Splitter;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Describes what this server serves, in the aggregated and in the older form. */
final class DiscoveryDocuments {
  static final String AGGREGATED =
      "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

  private static final List<String> GROUPS =
      List.of(Reviews.AUTHENTICATION, Reviews.AUTHORIZATION, ResourceType.RBAC);

  private record Served(String group, String kind, boolean namespaced, List<String> verbs) {
    String singular() {
      return kind.toLowerCase(Locale.ROOT);
    }
  }

  private DiscoveryDocuments() {}

  static boolean isAggregated(RequestInfo request) {
    return Set.of("/api", "/apis").contains(path(request))
        && Splitter.on(',')
            .trimResults()
            .splitToList(String.valueOf(request.http().header("Accept")))
            .contains(AGGREGATED);
  }

  static JsonObject describe(RequestInfo request) {
    String path = path(request);
    if (isAggregated(request)) {
      return JsonTree.of(
          "kind",
          "APIGroupDiscoveryList",
          "apiVersion",
          "apidiscovery.k8s.io/v2",
          "metadata",
          JsonTree.of(),
          "items",
          (path.equals("/api") ? List.of("") : GROUPS)
              .stream().map(DiscoveryDocuments::aggregated).toList());
    }
    for (String group : GROUPS) {
      if (path.equals("/apis/" + group + "/v1")) {
        return resourceList(group, group + "/v1");
      } else if (path.equals("/apis/" + group)) {
        return group(group);
      }
    }
    return switch (path) {
      case "/version" ->
          JsonTree.of(
              "major",
              "1",
              "minor",
              "34",
              "gitVersion",
              "v1.34.3+in-memory",
              "gitCommit",
              "",
              "gitTreeState",
              "",
              "buildDate",
              "1970-01-01T00:00:00Z",
              "goVersion",
              "",
              "compiler",
              "",
              "platform",
              "");
      case "/api" ->
          JsonTree.of(
              "kind",
              "APIVersions",
              "versions",
              List.of("v1"),
              "serverAddressByClientCIDRs",
              List.of());
      case "/api/v1" -> resourceList("", "v1");
      case "/apis" ->
          JsonTree.of(
              "kind",
              "APIGroupList",
              "apiVersion",
              "v1",
              "groups",
              GROUPS.stream().map(DiscoveryDocuments::group).toList());
      default ->
          throw path.startsWith("/apis/")
              ? ApiError.noSuchPath()
              : ApiError.notModelled("the URL " + path);
    };
  }

  private static String path(RequestInfo request) {
    return request.http().url().encodedPath().replaceFirst("/$", "");
  }

  private static JsonObject group(String name) {
    JsonObject version = JsonTree.of("groupVersion", name + "/v1", "version", "v1");
    return JsonTree.of(
        "kind",
        "APIGroup",
        "apiVersion",
        "v1",
        "name",
        name,
        "versions",
        List.of(version),
        "preferredVersion",
        version);
  }

  private static JsonObject resourceList(String group, String groupVersion) {
    List<JsonObject> resources =
        served(group)
            .map(
                served ->
                    JsonTree.of(
                        "name",
                        served.singular() + "s",
                        "singularName",
                        served.singular(),
                        "namespaced",
                        served.namespaced(),
                        "kind",
                        served.kind(),
                        "verbs",
                        served.verbs()))
            .toList();
    return JsonTree.of(
        "kind",
        "APIResourceList",
        "apiVersion",
        "v1",
        "groupVersion",
        groupVersion,
        "resources",
        resources);
  }

  private static JsonObject aggregated(String group) {
    List<JsonObject> resources =
        served(group)
            .map(
                served ->
                    JsonTree.of(
                        "resource",
                        served.singular() + "s",
                        "responseKind",
                        JsonTree.of("group", group, "version", "v1", "kind", served.kind()),
                        "scope",
                        served.namespaced() ? "Namespaced" : "Cluster",
                        "singularResource",
                        served.singular(),
                        "verbs",
                        served.verbs()))
            .toList();
    return JsonTree.of(
        "metadata",
        JsonTree.of("name", group.isEmpty() ? null : group),
        "versions",
        List.of(JsonTree.of("version", "v1", "resources", resources, "freshness", "Current")));
  }

  private static Stream<Served> served(String group) {
    var served = new ArrayList<Served>();
    for (ResourceType type : ResourceType.values()) {
      var verbs =
          new ArrayList<>(
              List.of(
                  "create",
                  "delete",
                  "deletecollection",
                  "get",
                  "list",
                  "patch",
                  "update",
                  "watch"));
      if (type == ResourceType.NAMESPACE) {
        verbs.remove("deletecollection");
      }
      served.add(new Served(type.group, type.kind, type.isNamespaced(), verbs));
    }
    served.add(new Served(Reviews.AUTHENTICATION, "SelfSubjectReview", false, List.of("create")));
    served.add(
        new Served(Reviews.AUTHORIZATION, "SelfSubjectAccessReview", false, List.of("create")));
    served.add(new Served(Reviews.AUTHORIZATION, "SubjectAccessReview", false, List.of("create")));
    return served.stream().filter(resource -> resource.group().equals(group));
  }
}
