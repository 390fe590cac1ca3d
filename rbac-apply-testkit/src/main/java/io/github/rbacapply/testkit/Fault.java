package io.github.rbacapply.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.Replies;
import java.io.IOException;
import java.time.Duration;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.Response;
import okhttp3.ResponseBody;

/** What a {@link FaultInjector} does to a request. Unless stated, the server never sees it. */
public final class Fault {
  private interface Effect {
    Response apply(Interceptor.Chain chain, ApiRequest request) throws IOException;
  }

  private enum Aftermath {
    GOES_ON,
    STOPS
  }

  private final String description;
  private final Aftermath aftermath;
  private final Effect effect;

  private Fault(String description, Aftermath aftermath, Effect effect) {
    this.description = description;
    this.aftermath = aftermath;
    this.effect = effect;
  }

  /** Answers 409 Conflict, as when someone else wrote the object first. */
  public static Fault conflict() {
    return new Fault(
        "conflict",
        Aftermath.GOES_ON,
        (chain, request) -> {
          String type =
              request.resource() + (request.apiGroup().isEmpty() ? "" : "." + request.apiGroup());
          JsonObject status =
              Replies.failure(
                  409,
                  "Conflict",
                  "Operation cannot be fulfilled on "
                      + type
                      + " \""
                      + request.name()
                      + "\": the object has been modified; please apply your changes to the latest version and try again");
          status.add(
              "details",
              JsonTree.of(
                  "name", request.name(), "group", request.apiGroup(), "kind", request.resource()));
          return Replies.json(chain.request(), 409, status);
        });
  }

  /**
   * Answers 429 as Priority and Fairness does: in plain text, with {@code Retry-After}.
   *
   * @throws IllegalArgumentException unless {@code retryAfter} is zero or more whole seconds
   */
  public static Fault tooManyRequests(Duration retryAfter) {
    checkArgument(
        !retryAfter.isNegative() && retryAfter.toNanosPart() == 0,
        "Retry-After holds whole seconds, but got %s.",
        retryAfter);
    return new Fault(
        "429",
        Aftermath.GOES_ON,
        (chain, request) ->
            Replies.of(
                    chain.request(),
                    429,
                    ResponseBody.create(
                        "Too many requests, please try again later.\n",
                        MediaType.get("text/plain; charset=utf-8")))
                .newBuilder()
                .header("Retry-After", Long.toString(retryAfter.toSeconds()))
                .build());
  }

  /**
   * Answers with a {@code Status} that has this code.
   *
   * @throws IllegalArgumentException unless the code is from 500 to 599
   */
  public static Fault serverError(int code) {
    checkArgument(code / 100 == 5, "A server error has a code from 500 to 599, but got %s.", code);
    String reason = code == 503 ? "ServiceUnavailable" : code == 504 ? "Timeout" : "InternalError";
    return failure(code, reason, "injected server error");
  }

  /** Answers 410 Expired. Choose requests that have a {@link ApiRequest#continueToken}. */
  public static Fault expiredContinueToken() {
    return failure(
        410,
        "Expired",
        "The provided continue parameter is too old to display a consistent list result."
            + " You can start a new list without the continue parameter.");
  }

  /** Throws an {@link IOException}. */
  public static Fault droppedConnection() {
    return new Fault(
        "dropped connection",
        Aftermath.GOES_ON,
        (chain, request) -> {
          throw new IOException("Injected fault: the connection dropped before " + request);
        });
  }

  /** Lets the server carry the request out, and then throws an {@link IOException}. */
  public static Fault lostReply() {
    return new Fault(
        "lost reply",
        Aftermath.GOES_ON,
        (chain, request) -> {
          chain.proceed(chain.request()).close();
          throw new IOException("Injected fault: the reply to " + request + " was lost");
        });
  }

  /** Throws {@link StoppedException} for this request and for every later one. */
  public static Fault stopBefore() {
    return new Fault(
        "stop before",
        Aftermath.STOPS,
        (chain, request) -> {
          throw new StoppedException("Stopped before " + request);
        });
  }

  /** As {@link #stopBefore}, but the server first carries this request out. */
  public static Fault stopAfter() {
    return new Fault(
        "stop after",
        Aftermath.STOPS,
        (chain, request) -> {
          chain.proceed(chain.request()).close();
          throw new StoppedException("Stopped after " + request);
        });
  }

  private static Fault failure(int code, String reason, String message) {
    return new Fault(
        code + " " + reason,
        Aftermath.GOES_ON,
        (chain, request) ->
            Replies.json(chain.request(), code, Replies.failure(code, reason, message)));
  }

  boolean stops() {
    return aftermath == Aftermath.STOPS;
  }

  Response apply(Interceptor.Chain chain, ApiRequest request) throws IOException {
    return effect.apply(chain, request);
  }

  @Override
  public String toString() {
    return description;
  }
}
