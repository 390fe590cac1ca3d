package io.github.rbacapply.internal.testkit.memory;

import io.github.rbacapply.internal.testkit.http.RequestInfo;

/** Something that a caller wants to do: to a resource if {@code url} is empty, else to that URL. */
record Access(
    String verb,
    String group,
    String resource,
    String subresource,
    String namespace,
    String name,
    String url) {
  static Access toObject(String verb, ResourceType type, String namespace, String name) {
    return new Access(verb, type.group, type.plural, "", namespace, name, "");
  }

  static Access toUrl(String verb, String url) {
    return new Access(verb, "", "", "", "", "", url);
  }

  static Access of(RequestInfo request) {
    if (request.resource().isEmpty()) {
      return toUrl(request.verb(), request.http().url().encodedPath());
    }
    String name =
        request.verb().equals("list") || request.verb().equals("watch")
            ? Selectors.requiredName(request.query("fieldSelector"))
            : request.name();
    return new Access(
        request.verb(),
        request.group(),
        request.resource(),
        request.subresource(),
        request.namespace(),
        name,
        "");
  }

  String resourcePath() {
    return subresource.isEmpty() ? resource : resource + "/" + subresource;
  }

  ApiError denial(AuthenticatedUser caller) {
    String what =
        !url.isEmpty()
            ? "path " + ApiError.quote(url)
            : "resource "
                + ApiError.quote(resourcePath())
                + " in API group "
                + ApiError.quote(group)
                + (namespace.isEmpty()
                    ? " at the cluster scope"
                    : " in the namespace " + ApiError.quote(namespace));
    return ApiError.forbidden(
        group,
        resource,
        name,
        "User " + ApiError.quote(caller.name()) + " cannot " + verb + " " + what);
  }
}
