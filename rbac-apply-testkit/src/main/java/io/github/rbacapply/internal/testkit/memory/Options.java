package io.github.rbacapply.internal.testkit.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.rbacapply.internal.testkit.http.RequestInfo;
import java.util.List;
import java.util.regex.Pattern;

/** Checks the options in the query of a request. */
final class Options {
  private static final int MANAGER_BYTES = 128;
  private static final String MATCH = "resourceVersionMatch";
  private static final Pattern PRINTABLE = Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{P}\\p{S} ]*");

  private Options() {}

  /** Checks those of a create, an update or a patch. */
  static void checkWrite(RequestInfo request, String mediaType) {
    String kind =
        Character.toUpperCase(request.verb().charAt(0)) + request.verb().substring(1) + "Options";
    requireKnownDryRun(kind, request.http().url().queryParameterValues("dryRun"));
    requireOneOf(
        kind, "fieldValidation", request.query("fieldValidation"), "Ignore", "Warn", "Strict");
    String manager = request.query("fieldManager");
    if (manager.getBytes(UTF_8).length > MANAGER_BYTES) {
      throw invalid(
          kind,
          "FieldValueTooLong",
          "fieldManager",
          "Too long: may not be more than " + MANAGER_BYTES + " bytes");
    } else if (!PRINTABLE.matcher(manager).matches()) {
      throw invalid(
          kind,
          "FieldValueInvalid",
          "fieldManager",
          "Invalid value: " + ApiError.quote(manager) + ": invalid character");
    } else if (request.verb().equals("patch")
        && request.http().url().queryParameterNames().contains("force")
        && !mediaType.startsWith("application/apply-patch")) {
      throw forbidden(kind, "force", "may not be specified for non-apply patch");
    }
  }

  /** Checks those of a list or a watch. */
  static void checkList(RequestInfo request) {
    if (!request.query("sendInitialEvents").isEmpty()) {
      throw ApiError.notModelled("streamed lists (sendInitialEvents)");
    }
    Reads.number(request, "timeoutSeconds");
    String match = request.query(MATCH);
    String version = request.query("resourceVersion");
    if (match.isEmpty()) {
      return;
    } else if (request.verb().equals("watch")) {
      throw forbiddenMatch("for watch unless sendInitialEvents is provided");
    } else if (version.isEmpty()) {
      throw forbiddenMatch("unless resourceVersion is provided");
    } else if (!request.query("continue").isEmpty()) {
      throw forbiddenMatch("when continue is provided");
    } else if (match.equals("Exact") && version.equals("0")) {
      throw forbiddenMatch("for resourceVersion \"0\" if it is \"Exact\"");
    }
    requireOneOf("ListOptions", MATCH, match, "Exact", "NotOlderThan");
  }

  static void requireKnownDryRun(String kind, List<String> values) {
    for (String value : values) {
      if (!"All".equals(value)) {
        throw unsupported(kind, "dryRun", String.valueOf(value));
      }
    }
  }

  /** The empty value always passes. */
  static void requireOneOf(String kind, String field, String value, String... supported) {
    if (!value.isEmpty() && !List.of(supported).contains(value)) {
      throw unsupported(kind, field, value);
    }
  }

  private static ApiError unsupported(String kind, String field, String value) {
    return invalid(
        kind, "FieldValueNotSupported", field, "Unsupported value: " + ApiError.quote(value));
  }

  private static ApiError forbiddenMatch(String when) {
    return forbidden("ListOptions", MATCH, MATCH + " is forbidden " + when);
  }

  private static ApiError forbidden(String kind, String field, String problem) {
    return invalid(kind, "FieldValueForbidden", field, "Forbidden: " + problem);
  }

  private static ApiError invalid(String kind, String reason, String field, String message) {
    return ApiError.invalid(
        "meta.k8s.io", kind, "", List.of(ApiError.cause(reason, field, message)));
  }
}
