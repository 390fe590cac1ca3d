package io.github.rbacapply.internal.testkit.memory;

import io.github.rbacapply.internal.testkit.http.RequestInfo;
import java.util.List;

/** One request being served, and the warnings for its reply. */
record ServedRequest(AuthenticatedUser caller, RequestInfo request, List<String> warnings) {
  /** Returns the namespace of the objects concerned, which a Namespace itself does not have. */
  String namespaceOf(ResourceType type) {
    return type.isNamespaced() ? request.namespace() : "";
  }
}
