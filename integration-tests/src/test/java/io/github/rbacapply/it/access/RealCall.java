package io.github.rbacapply.it.access;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.it.PlainRequests;
import io.kubernetes.client.openapi.ApiClient;
import java.util.ArrayList;
import java.util.List;

/**
 * An HTTP request that changes nothing, and the question that a person would ask about it. The
 * question for a cluster-scoped resource may name a namespace, which the request cannot.
 */
record RealCall(AccessRequest question, boolean isClusterScoped, String method, String path) {
  static final String URL = "/readyz/ping";

  record Resource(String group, String plural, boolean isClusterScoped) {
    String path(String namespace) {
      return (group.isEmpty() ? "/api/v1/" : "/apis/" + group + "/v1/")
          + (isClusterScoped || namespace.isEmpty() ? "" : "namespaces/" + namespace + "/")
          + plural.replaceFirst("/.*", "");
    }
  }

  /** Returns the calls for these resources in each namespace, and across all of them. */
  static List<RealCall> all(List<Resource> resources, List<String> namespaces) {
    var calls = new ArrayList<RealCall>();
    calls.add(new RealCall(AccessRequest.to("get").onUrl(URL), true, "GET", URL));
    for (Resource resource : resources) {
      for (String namespace : resource.isClusterScoped() ? namespaces.subList(0, 1) : namespaces) {
        // Objects are named as the namespaces are, so that rules on both can share their names.
        namespaces.forEach(name -> calls.add(of("get", resource, namespace, name)));
        calls.add(of("patch", resource, namespace, namespaces.get(0)));
        if (!resource.plural().contains("/")) {
          calls.add(of("list", resource, namespace, ""));
          calls.add(of("create", resource, namespace, ""));
        }
      }
      if (!resource.isClusterScoped() && !resource.plural().contains("/")) {
        calls.add(of("list", resource, "", ""));
      }
    }
    return calls;
  }

  private static RealCall of(String verb, Resource resource, String namespace, String name) {
    String subresource = resource.plural().replaceFirst("[^/]*", "");
    String path = resource.path(namespace) + (name.isEmpty() ? "" : "/" + name + subresource);
    AccessRequest question =
        AccessRequest.to(verb)
            .onResource(resource.group(), resource.plural())
            .named(name)
            .in(namespace);
    boolean wide = resource.isClusterScoped();
    return switch (verb) {
      case "create" -> new RealCall(question, wide, "POST", path + "?dryRun=All");
      case "patch" -> new RealCall(question, wide, "PATCH", path + "?dryRun=All");
      default -> new RealCall(question, wide, "GET", path + "?limit=1");
    };
  }

  /** Authorization comes first, so any answer but 403 shows that the call was allowed. */
  boolean worksFor(ApiClient client) {
    int status =
        PlainRequests.send(client, method, path, method.equals("GET") ? null : "{}").status();
    if (status == 401 || status == 429 || status >= 500) {
      throw new AssertionError(this + " got " + status);
    }
    return status != 403;
  }
}
