package io.github.rbacapply.internal.testkit.memory;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import java.util.List;
import java.util.Set;

/** Answers the questions that are asked by POST and store nothing. */
final class Reviews {
  static final String AUTHORIZATION = "authorization.k8s.io";
  static final String AUTHENTICATION = "authentication.k8s.io";

  private Reviews() {}

  static JsonObject answer(RbacAuthorizer authorizer, ServedRequest served) {
    RequestInfo request = served.request();
    AuthenticatedUser caller = served.caller();
    String kind =
        switch (request.resource() + "." + request.group()) {
          case "selfsubjectreviews." + AUTHENTICATION -> "SelfSubjectReview";
          case "selfsubjectaccessreviews." + AUTHORIZATION -> "SelfSubjectAccessReview";
          case "subjectaccessreviews." + AUTHORIZATION -> "SubjectAccessReview";
          default -> throw ApiError.notModelled("the resource " + request.resource());
        };
    if (!request.verb().equals("create")) {
      throw ApiError.methodNotAllowed();
    }
    JsonElement body = Decoder.parse(request.body());
    JsonObject spec = JsonTree.object(body, "spec");
    JsonObject review =
        JsonTree.of("kind", kind, "apiVersion", request.group() + "/v1", "metadata", JsonTree.of());
    if (request.group().equals(AUTHENTICATION)) {
      review.add(
          "status",
          JsonTree.of(
              "userInfo", JsonTree.of("username", caller.name(), "groups", caller.groups())));
      return review;
    }
    if (JsonTree.object(body, "metadata").asMap().values().stream().anyMatch(Reviews::isSet)) {
      throw invalid(kind, "metadata", "must be empty");
    }
    AuthenticatedUser subject =
        kind.startsWith("Self")
            ? caller
            : new AuthenticatedUser(
                JsonTree.string(spec, "user"), JsonTree.strings(spec, "groups"));
    if (subject.name().isEmpty() && subject.groups().isEmpty()) {
      throw invalid(kind, "spec.user", "at least one of user or group must be specified");
    }
    review.add("spec", spec);
    review.add("status", JsonTree.of("allowed", authorizer.allows(subject, access(kind, spec))));
    return review;
  }

  private static boolean isSet(JsonElement value) {
    return !Set.of("null", "\"\"", "0", "[]", "{}").contains(value.toString());
  }

  private static Access access(String kind, JsonObject spec) {
    JsonElement url = JsonTree.at(spec, "nonResourceAttributes");
    JsonElement object = JsonTree.at(spec, "resourceAttributes");
    if (url.isJsonNull() == object.isJsonNull()) {
      throw invalid(
          kind,
          "spec.resourceAttributes",
          "exactly one of nonResourceAttributes or resourceAttributes must be specified");
    }
    return object.isJsonNull()
        ? Access.toUrl(JsonTree.string(url, "verb"), JsonTree.string(url, "path"))
        : new Access(
            JsonTree.string(object, "verb"),
            JsonTree.string(object, "group"),
            JsonTree.string(object, "resource"),
            JsonTree.string(object, "subresource"),
            JsonTree.string(object, "namespace"),
            JsonTree.string(object, "name"),
            "");
  }

  private static ApiError invalid(String kind, String field, String problem) {
    return ApiError.invalid(
        AUTHORIZATION,
        kind,
        "",
        List.of(ApiError.cause("FieldValueInvalid", field, "Invalid value: " + problem)));
  }
}
