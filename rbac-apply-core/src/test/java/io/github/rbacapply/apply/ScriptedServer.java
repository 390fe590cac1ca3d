package io.github.rbacapply.apply;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.gson.JsonObject;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.watch.StreamingClient;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Lets a test answer each list and watch of RoleBindings, in orders that a real server gives only
 * by chance. To an applier it is a cluster that keeps no write.
 */
final class ScriptedServer implements Cluster, StreamingClient {
  /** A list or a watch that has not ended. */
  record Answer(
      String path, Runnable onOpen, Consumer<String> onLine, CompletableFuture<Status> end) {
    void event(String type, JsonObject object) {
      onLine.accept("{\"type\":\"%s\",\"object\":%s}".formatted(type, object));
    }

    void endWith(int code) {
      end.complete(new Status(code, null));
    }
  }

  final Queue<Answer> asked = new ConcurrentLinkedQueue<>();
  volatile int statusOfCreates = 201;
  volatile boolean isOutOfThreads;

  /** The one object that an applier finds, by name or in a list. */
  volatile JsonObject existing;

  static JsonObject at(int version, RbacObject object) {
    return at(version, ObjectWriter.write(object, ""));
  }

  private static JsonObject at(int version, JsonObject json) {
    json.getAsJsonObject("metadata").addProperty("uid", "u");
    json.getAsJsonObject("metadata").addProperty("resourceVersion", String.valueOf(version));
    return json;
  }

  static void await(BooleanSupplier condition) {
    for (int i = 0; !condition.getAsBoolean(); i++) {
      assertThat(i).as("waiting").isLessThan(10_000);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2));
    }
  }

  /** Returns the one open request with this in its path. */
  Answer open(String part) {
    await(() -> openWith(part).size() == 1);
    return openWith(part).get(0);
  }

  /** Answers the list with this in its path, and returns the watch that follows. */
  @CanIgnoreReturnValue
  Answer list(String part, int version, JsonObject... items) {
    Answer list = open(part);
    list.onLine().accept(page("RoleBinding", version, items));
    list.endWith(200);
    Answer watch = open(part);
    watch.onOpen().run();
    return watch;
  }

  /** Answers the question for the present version, and returns the request that follows. */
  @CanIgnoreReturnValue
  Answer check(int version) {
    Answer check = open("?limit=1");
    int before = asked.size();
    check.onLine().accept(page("RoleBinding", version));
    check.endWith(200);
    await(() -> asked.size() > before);
    return List.copyOf(asked).get(before);
  }

  @Override
  public CompletableFuture<Status> stream(
      String path, Duration timeout, Executor executor, Runnable onOpen, Consumer<String> onLine) {
    if (isOutOfThreads) {
      throw new OutOfMemoryError("unable to create native thread");
    }
    var answer = new Answer(path, onOpen, onLine, new CompletableFuture<>());
    asked.add(answer);
    return answer.end();
  }

  @Override
  public Response send(Request request) {
    if (request.method().equals("POST")) {
      String created = at(5, Json.parseObject(request.body().orElseThrow())).toString();
      return Response.of(statusOfCreates, statusOfCreates == 201 ? created : "", null);
    } else if (existing != null) {
      boolean isList = request.path().contains("?");
      return Response.of(
          200, isList ? page("RoleBinding", 1, existing) : existing.toString(), null);
    } else if (request.path().contains("?")) {
      return Response.of(
          200,
          page(request.path().contains("/namespaces?") ? "Namespace" : "RoleBinding", 1),
          null);
    }
    return Response.of(404, "{\"kind\":\"Status\",\"reason\":\"NotFound\",\"code\":404}", null);
  }

  private List<Answer> openWith(String part) {
    return asked.stream()
        .filter(each -> !each.end().isDone() && each.path().contains(part))
        .toList();
  }

  private static String page(String kind, int version, JsonObject... items) {
    return "{\"kind\":\"%sList\",\"metadata\":{\"resourceVersion\":\"%s\"},\"items\":[%s]}"
        .formatted(kind, version, Arrays.stream(items).map(Object::toString).collect(joining(",")));
  }
}
