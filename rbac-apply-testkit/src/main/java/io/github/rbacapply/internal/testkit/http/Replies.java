package io.github.rbacapply.internal.testkit.http;

import com.google.gson.JsonObject;
import okhttp3.MediaType;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;

/** Builds the responses that no real server sent. */
public final class Replies {
  /** The media type of API objects. */
  public static final MediaType JSON = MediaType.get("application/json");

  private Replies() {}

  /** Returns a response with this body. */
  public static Response of(Request request, int code, ResponseBody body) {
    return new Response.Builder()
        .request(request)
        .protocol(Protocol.HTTP_1_1)
        .code(code)
        .message("")
        .header("Content-Type", String.valueOf(body.contentType()))
        .body(body)
        .build();
  }

  /** Returns a JSON response. */
  public static Response json(Request request, int code, JsonObject body) {
    return of(request, code, ResponseBody.create(body.toString(), JSON));
  }

  /** Returns the {@code Status} object of a failure. */
  public static JsonObject failure(int code, String reason, String message) {
    return JsonTree.of(
        "kind",
        "Status",
        "apiVersion",
        "v1",
        "metadata",
        JsonTree.of(),
        "status",
        "Failure",
        "message",
        message,
        "reason",
        reason.isEmpty() ? null : reason,
        "code",
        code);
  }
}
