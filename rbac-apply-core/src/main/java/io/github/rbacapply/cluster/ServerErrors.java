package io.github.rbacapply.cluster;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.plan.StepResult;
import io.github.rbacapply.text.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the server's error replies into reasons and advice. */
final class ServerErrors {
  private static final int QUOTED_LENGTH = 600;

  /** Admission may deny with any status, so only its words tell. */
  private static final Pattern DENIED_BY_ADMISSION =
      Pattern.compile(
          "^admission webhook \"[^\"]*\" denied the request|ValidatingAdmissionPolicy '[^']*'( with binding '[^']*')? denied request");

  /** The counts are quantities in their one canonical spelling: a thousand is {@code 1k}. */
  private static final Pattern QUOTA =
      Pattern.compile("exceeded quota: .*, used: [^=]*=(\\w+), limited: [^=]*=(\\w+)$");

  /** The server's own end of a connection to a webhook, which differs from one try to the next. */
  private static final Pattern SOURCE_ADDRESS = Pattern.compile("(?<= (?:tcp|udp) )\\S+:\\d+->");

  private ServerErrors() {}

  /**
   * Returns whether the API server itself, and not some proxy, says that there is no such object.
   */
  static boolean isNotFound(Transport.Reply reply) {
    return reply.status() == 404
        && status(reply).get("reason") instanceof JsonPrimitive reason
        && reason.getAsString().equals("NotFound")
        && !DENIED_BY_ADMISSION.matcher(String.valueOf(message(status(reply)))).find();
  }

  static boolean namesObject(Transport.Reply reply, String name) {
    return status(reply).get("details") instanceof JsonObject details
        && new JsonPrimitive(name).equals(details.get("name"));
  }

  /**
   * Explains a reply. {@code whatFailed} is the start of a sentence, such as "X could not be
   * created".
   */
  static RequestFailed explain(String whatFailed, Transport.Reply reply) {
    JsonObject status = status(reply);
    String said = requireNonNullElse(message(status), "HTTP " + reply.status());
    Reason reason = reason(reply, said, String.valueOf(status.get("details")));
    // A condition that changed with every call would start a reconcile with every status write.
    String steady = SOURCE_ADDRESS.matcher(said).replaceAll("");
    String words =
        Text.shortened(CharMatcher.whitespace().trimAndCollapseFrom(steady, ' '), QUOTED_LENGTH);
    String cause =
        switch (reason) {
          case CONTENDED ->
              reply.status() == 410
                  ? "the list expired before its last page was read"
                  : "others changed it meanwhile";
          case UNAVAILABLE ->
              "the server answered HTTP "
                  + reply.status()
                  + (message(status) == null ? "" : ": " + words);
          default -> words;
        };
    Failure failure =
        Failure.of(reason, whatFailed + ": " + cause + ". " + fix(reason, reply.status(), said));
    return new RequestFailed(
        new StepResult.Failed(
            failure, reply.status(), reply.retryAfter().toSeconds(), quota(reply, said)));
  }

  private static @Nullable String message(JsonObject status) {
    return status.get("message") instanceof JsonPrimitive message ? message.getAsString() : null;
  }

  private static StepResult.Quota quota(Transport.Reply reply, String said) {
    Matcher counts = QUOTA.matcher(said);
    if (reply.status() != 403 || !counts.find()) {
      return StepResult.Quota.NO_OBSTACLE;
    }
    String limit = counts.group(2);
    return !limit.equals("0") && counts.group(1).equals(limit)
        ? StepResult.Quota.FULL
        : StepResult.Quota.OVERDRAWN;
  }

  private static Reason reason(Transport.Reply reply, String said, String details) {
    if (DENIED_BY_ADMISSION.matcher(said).find()) {
      return Reason.FORBIDDEN;
    }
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
      case FORBIDDEN -> {
        boolean byAdmission = DENIED_BY_ADMISSION.matcher(said).find();
        if (!byAdmission && status == 401) {
          yield "Check the client's credentials.";
        }
        yield !byAdmission && said.contains("\" cannot ")
            ? "Grant the caller that right, or work in fewer namespaces. An applier can also leave a kind out with Scope.limitedTo. An API server that is starting also answers so, for a moment."
            : "Lift that restriction, or change the object.";
      }
      case ESCALATION -> "Give the caller those rights, or bind or escalate on that role by name.";
      case ROLE_MISSING ->
          "The role that it grants is missing: create the role, or correct the roleRef.";
      case NAMESPACE_MISSING -> "Create the namespace first.";
      case NAMESPACE_TERMINATING ->
          "Take the namespace out of the bundle, or create it again once it is gone.";
      case TOO_LARGE -> "Split it into smaller objects.";
      case INVALID -> "Correct the object.";
      default ->
          said.contains("failed calling webhook")
              ? "Check that webhook, then try again."
              : "Try again.";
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
