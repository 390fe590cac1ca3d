package io.github.rbacapply.internal.http;

import com.google.common.base.CharMatcher;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.internal.json.Json;
import io.github.rbacapply.internal.merge.Failures;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.merge.Reason;

/** Turns the server's error replies into reasons and advice. */
final class ServerErrors {
  private static final int QUOTED_LENGTH = 600;

  private ServerErrors() {}

  /**
   * Returns whether the API server itself, and not some proxy, says that there is no such object.
   */
  static boolean isNotFound(Transport.Reply reply) {
    return reply.status() == 404
        && status(reply).get("reason") instanceof JsonPrimitive reason
        && reason.getAsString().equals("NotFound");
  }

  /**
   * Explains a reply. {@code attempt} is the start of a sentence, such as "X could not be created".
   */
  static RequestFailed explain(String attempt, Transport.Reply reply) {
    JsonObject status = status(reply);
    String said =
        status.get("message") instanceof JsonPrimitive message
            ? message.getAsString()
            : "HTTP " + reply.status();
    Reason reason = reason(reply, said, String.valueOf(status.get("details")));
    String cause =
        reason == Reason.CONTENDED
            ? (reply.status() == 410
                ? "the list expired before its last page was read"
                : "others changed it meanwhile")
            : reason == Reason.UNAVAILABLE
                ? "the server answered HTTP " + reply.status()
                : Text.shortened(
                    CharMatcher.whitespace().trimAndCollapseFrom(said, ' '), QUOTED_LENGTH);

    return new RequestFailed(
        Failures.of(reason, attempt + ": " + cause + ". " + fix(reason, reply.status(), said)),
        reply.status(),
        reply.retryAfter());
  }

  private static Reason reason(Transport.Reply reply, String said, String details) {
    return switch (reply.status()) {
      case 401 -> Reason.FORBIDDEN;
      case 403 -> {
        if (details.contains("\"NamespaceTerminating\"")) {
          yield Reason.NAMESPACE_TERMINATING;
        }
        yield said.contains("attempting to grant RBAC permissions")
                || said.contains("to use the aggregationRule")
            ? Reason.ESCALATION
            : Reason.FORBIDDEN;
      }
      case 404 -> {
        if (!isNotFound(reply) || !details.contains("\"name\"")) {
          yield Reason.UNAVAILABLE;
        }
        yield details.contains("\"kind\":\"namespaces\"")
            ? Reason.NAMESPACE_MISSING
            : Reason.ROLE_MISSING;
      }
      case 409, 410 -> Reason.CONTENDED;
      case 413 -> Reason.TOO_LARGE;
      case 400, 405, 415, 422 -> said.contains("Too long") ? Reason.TOO_LARGE : Reason.INVALID;
      case 500 ->
          said.contains("too large") || said.contains("larger than max")
              ? Reason.TOO_LARGE
              : Reason.UNAVAILABLE;
      default -> Reason.UNAVAILABLE;
    };
  }

  private static String fix(Reason reason, int status, String said) {
    return switch (reason) {
      case FORBIDDEN ->
          status == 401
              ? "Check the client's credentials."
              : said.contains(" cannot ")
                  ? "Grant the caller that right, or confine the applier to a smaller scope."
                  : "Lift that restriction, or change the object.";
      case ESCALATION -> "Give the caller those rights, or bind or escalate on that role by name.";
      case ROLE_MISSING ->
          "The role that it grants is missing: create the role, or correct the roleRef.";
      case NAMESPACE_MISSING -> "Create the namespace first.";
      case NAMESPACE_TERMINATING ->
          "Take the namespace out of the bundle, or create it again once it is gone.";
      case TOO_LARGE -> "Split it into smaller objects.";
      case INVALID -> "Correct the object.";
      default -> "Try again.";
    };
  }

  private static JsonObject status(Transport.Reply reply) {
    try {
      return Json.parseObject(reply.body());
    } catch (JsonParseException e) {
      return new JsonObject(); // A 429, or a proxy's error page, is plain text.
    }
  }
}
