package io.github.rbacapply.internal.watch;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.http.ApiServer;
import io.github.rbacapply.internal.http.Transport;
import io.github.rbacapply.internal.json.Json;
import io.github.rbacapply.internal.json.ListPage;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lists and then watches one collection. It does without the clients' informers, which keep a model
 * of every object beside ours, and whose models may reject the fields of a newer server.
 *
 * @param <K> what identifies an object
 */
public final class Informer<K> {
  private static final int PAGE_SIZE = 500;
  private static final Duration LIST_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration WATCH_TIME = Duration.ofMinutes(5);
  private static final Duration WATCH_GRACE = Duration.ofSeconds(30);
  private static final Duration TIME_TO_REOPEN = Duration.ofSeconds(3);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  /** Which objects to watch, and where their changes go. */
  public interface Sink<K> {
    String kind();

    String path();

    /** Returns the label selector, or the empty string for all objects. */
    String selector();

    K put(JsonObject object);

    K keyOf(JsonObject object);

    void remove(K key);

    /** Says that every change up to this resourceVersion has been given, by a list or a watch. */
    void reached(String version, boolean byList);
  }

  /** What a set of informers shares. */
  public record Context(StreamingClient client, Executor executor, InformerHealth health) {}

  private final Context context;
  private final Sink<K> sink;
  private final Set<K> known = new HashSet<>();

  // One request runs at a time, and its end starts the next.
  private String version = "";
  private Duration pause = SHORTEST_PAUSE;
  private long roundStarted;
  private boolean mayListThePast = true;

  private @Nullable CompletableFuture<?> inFlight;
  private volatile boolean stopped;
  private volatile boolean synced;

  /** When the last watch ended in good order, if the next has not begun. */
  private volatile @Nullable Long watchEnded;

  public Informer(Context context, Sink<K> sink) {
    this.context = context;
    this.sink = sink;
  }

  /** Lists if it has to, and watches. */
  public void start() {
    roundStarted = System.nanoTime();
    if (version.isEmpty()) {
      list("", new HashSet<>());
    } else {
      watch();
    }
  }

  /** Starts on a cache that is in use, and holds these keys from earlier informers. */
  public void startFrom(Set<K> inherited) {
    known.addAll(inherited);
    mayListThePast = false;
    start();
  }

  /**
   * Returns whether it has listed and begun to watch, and nothing has failed since. The next watch
   * can hang without failing: on a busy executor, or while the client renews its credentials.
   */
  public boolean isSynced() {
    Long ended = watchEnded;
    return synced
        && (ended == null || System.nanoTime() - ended < TIME_TO_REOPEN.toNanos())
        && !isStopped();
  }

  /** Ends the request in flight, and allows no other. */
  public synchronized void stop() {
    stopped = true;
    context.health().forget(this);
    if (inFlight != null) {
      inFlight.cancel(true);
    }
  }

  private boolean isStopped() {
    return stopped || context.client().isClosed();
  }

  private void list(String token, Set<K> listed) {
    var page = new StringBuilder();
    // The first list may come from the server's cache, which spares it decoding every stranger's
    // object. The watch makes up what that lacks. A later list must not go back in time.
    String start = mayListThePast ? "&resourceVersion=1&resourceVersionMatch=NotOlderThan" : "";
    String query = "limit=" + PAGE_SIZE + start + parameter("continue", token);
    mayListThePast = false;
    Runnable onEnd =
        () -> {
          JsonObject meta =
              ListPage.read(
                  sink.kind(),
                  page.toString(),
                  item -> {
                    K key = sink.put(item);
                    listed.add(key);
                    known.add(key);
                  });
          if (Json.string(meta, "continue").isEmpty()) {
            Sets.difference(known, listed).forEach(sink::remove);
            known.retainAll(listed);
            version = Json.requiredString(meta, "resourceVersion");
            sink.reached(version, /* byList= */ true);
            watch();
          } else {
            list(Json.string(meta, "continue"), listed);
          }
        };
    get("list", query, LIST_TIMEOUT, () -> {}, page::append, onEnd);
  }

  private void watch() {
    String query =
        "watch=true&allowWatchBookmarks=true&timeoutSeconds="
            + WATCH_TIME.toSeconds()
            + parameter("resourceVersion", version);
    Runnable onOpen =
        () -> {
          watchEnded = null;
          synced = true;
          context.health().recovered(this);
        };
    Runnable onEnd =
        () -> {
          watchEnded = System.nanoTime();
          pause = SHORTEST_PAUSE;
          startAgain(Duration.ZERO);
        };
    get("watch", query, WATCH_TIME.plus(WATCH_GRACE), onOpen, this::take, onEnd);
  }

  private void take(String line) {
    JsonObject event = Json.parseObject(line);
    JsonObject object = Json.object(event, "object");
    switch (Json.requiredString(event, "type")) {
      case "ADDED", "MODIFIED" -> known.add(sink.put(object));
      case "DELETED" -> {
        K key = sink.keyOf(object);
        known.remove(key);
        sink.remove(key);
      }
      case "ERROR" -> throw new WatchEnded((int) Json.integer(object, "code"));
      default -> {} // A bookmark only moves the version on.
    }
    version = Json.requiredString(Json.object(object, "metadata"), "resourceVersion");
    sink.reached(version, /* byList= */ false);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Every ending leads to the next request.
  private void get(
      String verb,
      String query,
      Duration timeout,
      Runnable onOpen,
      Consumer<String> onLine,
      Runnable onEnd) {
    if (isStopped()) {
      return;
    }
    String path = sink.path() + "?" + query + parameter("labelSelector", sink.selector());
    CompletableFuture<StreamingClient.Status> request =
        context.client().stream(path, timeout, context.executor(), onOpen, onLine);
    synchronized (this) {
      inFlight = request;
      if (stopped) {
        request.cancel(true);
      }
    }
    request
        .thenAccept(
            status -> {
              if (status.code() == 200) {
                onEnd.run();
              } else {
                failed(verb, status.code(), "HTTP " + status.code(), status.retryAfter());
              }
            })
        .exceptionally(thrown -> threw(verb, thrown));
  }

  private @Nullable Void threw(String verb, Throwable thrown) {
    // Never the message: a client may quote a header, and so a token, in it.
    Throwable cause = Throwables.getRootCause(thrown);
    int code = cause instanceof WatchEnded ended ? ended.code : 0;
    failed(verb, code, code == 0 ? cause.getClass().getName() : "HTTP " + code, null);
    return null;
  }

  private void failed(String verb, int code, String cause, @Nullable String retryAfter) {
    synced = false;
    // A server that sheds load is spared a list. Without the right to watch, only lists show drift.
    version = code == 429 ? version : "";
    if (Duration.ofNanos(System.nanoTime() - roundStarted).compareTo(LONGEST_PAUSE) > 0
        && verb.equals("watch")) {
      pause = SHORTEST_PAUSE;
    }
    pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE);
    synchronized (this) { // Or a failure could outlast the stop that forgets it.
      if (isStopped()) {
        return;
      }
      if (code != 410) { // An expired version is no fault.
        context.health().failed(this, verb, sink.path(), code, cause);
      }
    }
    startAgain(Comparators.min(Transport.retryAfter(retryAfter), WATCH_TIME));
  }

  /** Time spent watching counts as a pause, so a watch that has lasted is taken up at once. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure leads to the next attempt.
  private void startAgain(Duration atLeast) {
    long spread = ThreadLocalRandom.current().nextLong(pause.toNanos() / 4);
    long rest = pause.toNanos() + spread - (System.nanoTime() - roundStarted);
    Executor later =
        CompletableFuture.delayedExecutor(
            Math.max(rest, atLeast.toNanos()),
            TimeUnit.NANOSECONDS,
            MoreExecutors.directExecutor());
    CompletableFuture.runAsync(this::start, later).exceptionally(thrown -> threw("watch", thrown));
  }

  private static String parameter(String name, String value) {
    return value.isEmpty() ? "" : "&" + name + "=" + ApiServer.escape(value);
  }

  /** The server has ended a watch with an error. */
  private static final class WatchEnded extends RuntimeException {
    private static final long serialVersionUID = 1;
    final int code;

    WatchEnded(int code) {
      this.code = code;
    }
  }
}
