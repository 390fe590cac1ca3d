package io.github.rbacapply.watch;

import com.google.common.base.Throwables;
import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.gson.JsonObject;
import io.github.rbacapply.Internal;
import io.github.rbacapply.cluster.ApiServer;
import io.github.rbacapply.cluster.TlsErrors;
import io.github.rbacapply.cluster.Transport;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ListPage;
import java.net.ConnectException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lists and then watches one collection. It does without the clients' informers, which keep a model
 * of every object beside ours, and whose models may reject the fields of a newer server.
 *
 * <p>Three things bound how long it can be wrong. Watches are short, so a dead connection shows.
 * Between them it checks that the server has not gone back, as after a restore of etcd. And every
 * few minutes it lists, which corrects whatever else may have happened.
 *
 * @param <K> what identifies an object
 */
@Internal
public final class Informer<K> {
  private static final Duration LIST_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration CHECK_TIMEOUT = Duration.ofSeconds(10);

  /** More than the five idle connections that OkHttp keeps. */
  private static final int MOST_CHECKS = 7;

  /** Time for a client to drop the idle connections that were closed, however many it keeps. */
  private static final Duration CHECK_PAUSE = Duration.ofMillis(250);

  // These two are stretched at random, up to double, so that informers do not keep in step.
  private static final Duration WATCH_TIME = Duration.ofSeconds(40);
  private static final Duration LIST_INTERVAL = Duration.ofMinutes(4);

  private static final Duration LONGEST_TRUST = Duration.ofMinutes(10);
  private static final Duration WATCH_GRACE = Duration.ofSeconds(5);
  private static final Duration TIME_TO_REOPEN = Duration.ofSeconds(3);

  /** Long enough for the bookmark that the server sends two seconds before the end. */
  private static final Duration TRIAL_TIME = Duration.ofSeconds(5);

  /** Which objects to watch, and where their changes go. */
  public interface Sink<K> {
    String kind();

    String path();

    /** Returns the label selector, or the empty string for all objects. */
    String selector();

    /** A list may have skipped versions of the object, and a watch has not. */
    K put(JsonObject object, boolean byList);

    K keyOf(JsonObject object);

    void remove(K key);

    /** Says that every change up to this resourceVersion has been given, by a list or a watch. */
    void reached(String version, boolean byList);

    /** Says that the server has lost writes, and now uses their versions again. A list follows. */
    default void serverWentBack() {}
  }

  /** What a set of informers shares. */
  public static final class Context {
    private final StreamingClient client;
    private final Executor executor;
    private final InformerHealth health;
    private final Ticker clock;
    private final Restores restores = new Restores();
    private final ListQueue lists = new ListQueue();

    public Context(StreamingClient client, Executor executor, InformerHealth health) {
      this(client, executor, health, Ticker.systemTicker());
    }

    public Context(StreamingClient client, Executor executor, InformerHealth health, Ticker clock) {
      this.client = client;
      this.executor = executor;
      this.health = health;
      this.clock = clock;
    }

    public InformerHealth health() {
      return health;
    }
  }

  /**
   * An API server that has outlived a restore of etcd lists the present, but replays the lost
   * writes to a watch. So after a restore, a short watch has to pass the check before any counts.
   */
  private enum Trial {
    NONE,
    TO_WATCH,
    TO_CHECK
  }

  private final Context context;
  private final Sink<K> sink;
  private final Set<K> known = new HashSet<>();

  // One request runs at a time, and its end starts the next.
  private final Pauses pauses = new Pauses();
  private boolean mustCheck;
  private boolean mustList = true;
  private Trial trial = Trial.NONE;
  private String version = "";
  private Duration listInterval = LIST_INTERVAL;
  private long roundStarted;
  private boolean mayListThePast = true;

  private @Nullable CompletableFuture<?> inFlight;
  private volatile boolean stopped;
  private volatile boolean synced;
  private volatile int restoresHeeded;
  private volatile long listed;

  /** When the last watch ended, if the next has not begun. */
  private volatile @Nullable Long watchEnded;

  public Informer(Context context, Sink<K> sink) {
    this.context = context;
    this.sink = sink;
    this.restoresHeeded = context.restores.count();
  }

  /** Lists or checks if it has to, and watches. */
  public void start() {
    roundStarted = now();
    int restores = context.restores.count();
    if (restores != restoresHeeded) {
      synced = false;
      restoresHeeded = restores;
      forgetTheFuture();
    }
    if (mustCheck || (!isListDue() && context.restores.isCheckDue(sink.kind(), now()))) {
      check(1);
    } else {
      listOrWatch();
    }
  }

  private void listOrWatch() {
    if (isListDue()) {
      list("", new HashSet<>());
    } else {
      watch();
    }
  }

  private boolean isListDue() {
    return mustList || hasPassed(listInterval, listed);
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
    return restoresHeeded == context.restores.count()
        && synced
        && (ended == null || !hasPassed(TIME_TO_REOPEN, ended))
        && !hasPassed(LONGEST_TRUST, listed)
        && !isStopped();
  }

  /** Ends the request in flight, and allows no other. */
  public synchronized void stop() {
    stopped = true;
    context.health.forget(this);
    if (inFlight != null) {
      inFlight.cancel(true);
    }
  }

  private boolean isStopped() {
    return stopped || context.client.isClosed();
  }

  private void list(String token, Set<K> found) {
    // The first list may come from the server's cache, which spares it decoding every stranger's
    // object. The watch makes up what that lacks. A later list must not go back in time.
    String start = mayListThePast ? "&resourceVersion=1&resourceVersionMatch=NotOlderThan" : "";
    mayListThePast = false;
    readPage(
        "limit=" + ListPage.SIZE + start + parameter("continue", token) + selector(),
        LIST_TIMEOUT,
        thrown -> threw("list", thrown),
        item -> {
          K key = sink.put(item, /* byList= */ true);
          found.add(key);
          known.add(key);
        },
        meta -> {
          if (!Json.string(meta, "continue").isEmpty()) {
            list(Json.string(meta, "continue"), found);
          } else if (isAheadOf(meta)) {
            wentBack();
          } else {
            Sets.difference(known, found).forEach(sink::remove);
            known.retainAll(found);
            version = Json.requiredString(meta, "resourceVersion");
            mustList = false;
            listed = roundStarted;
            listInterval = stretched(LIST_INTERVAL);
            sink.reached(version, /* byList= */ true);
            watch();
          }
        });
  }

  /**
   * Asks for the server's present version. A watch from a version that is yet to come gets no
   * error, only silence. With a selector, the server would search for an object that matches.
   */
  private void check(int attempt) {
    readPage(
        "limit=1",
        CHECK_TIMEOUT,
        thrown -> {
          // What ended the watch has often ended the client's idle connections too.
          boolean mayAskAgain =
              attempt == 1 || (attempt < MOST_CHECKS && !hasPassed(CHECK_TIMEOUT, roundStarted));
          if (mayAskAgain && !(Throwables.getRootCause(thrown) instanceof ConnectException)) {
            runAfter(attempt == 1 ? Duration.ZERO : CHECK_PAUSE, () -> check(attempt + 1));
          } else {
            threw("list", thrown);
          }
        },
        item -> {},
        meta -> {
          if (isAheadOf(meta)) {
            wentBack();
          } else {
            context.restores.checked(sink.kind(), now());
            trial = trial == Trial.TO_CHECK ? Trial.NONE : trial;
            mustCheck = false;
            listOrWatch();
          }
        });
  }

  private boolean isAheadOf(JsonObject listMeta) {
    return OwnWrites.numberOf(version, 0)
        > OwnWrites.numberOf(Json.requiredString(listMeta, "resourceVersion"), Long.MAX_VALUE);
  }

  private void wentBack() {
    synced = false;
    if (trial == Trial.NONE) {
      context.restores.noticed(restoresHeeded);
      start();
    } else {
      forgetTheFuture();
      failed("watch", 0, InformerHealth.STALE_WATCHES, null);
    }
  }

  private void forgetTheFuture() {
    version = "";
    mustCheck = false;
    mustList = true;
    trial = Trial.TO_WATCH;
    sink.serverWentBack();
  }

  private void watch() {
    Duration time = trial == Trial.NONE ? stretched(WATCH_TIME) : TRIAL_TIME;
    String query =
        "watch=true&allowWatchBookmarks=true&timeoutSeconds="
            + time.toSeconds()
            + parameter("resourceVersion", version)
            + selector();
    long asked = now();
    var opened = new CompletableFuture<Void>();
    Runnable onOpen =
        () -> {
          opened.complete(null);
          if (trial == Trial.NONE) {
            watchEnded = null;
            synced = true;
            context.health.recovered(this);
          }
        };
    var unused =
        send(
            "watch",
            () ->
                context.client.watch(
                    sink.path() + "?" + query,
                    time.plus(WATCH_GRACE),
                    context.executor,
                    onOpen,
                    this::take),
            thrown -> {
              if (opened.isDone() && isDroppedConnection(thrown)) {
                watchEnded(asked, time, /* dropped= */ true);
              } else {
                threw("watch", thrown);
              }
            },
            () -> watchEnded(asked, time, /* dropped= */ false));
  }

  /** Proxies and clients end idle connections, so that is no fault. A restart looks the same. */
  private void watchEnded(long asked, Duration time, boolean dropped) {
    boolean early = !hasPassed(time.minusSeconds(1), asked);
    watchEnded = now();
    if (trial != Trial.NONE && !early) {
      trial = Trial.TO_CHECK;
    }
    mustCheck = dropped || early || trial != Trial.NONE;
    if (trial == Trial.NONE && hasPassed(TRIAL_TIME, asked)) {
      pauses.reset();
    }
    runAfter(trial == Trial.TO_CHECK ? Duration.ZERO : rest(pauses.afterWatch()), this::start);
  }

  private static boolean isDroppedConnection(Throwable thrown) {
    return Throwables.getCausalChain(thrown).stream()
        .noneMatch(cause -> cause instanceof BadEvent || cause instanceof Error);
  }

  private void take(String line) {
    try {
      JsonObject event = ListPage.parseItem(line);
      JsonObject object = Json.object(event, "object");
      switch (Json.requiredString(event, "type")) {
        case "ADDED", "MODIFIED" -> known.add(sink.put(object, /* byList= */ false));
        case "DELETED" -> {
          K key = sink.keyOf(object);
          known.remove(key);
          sink.remove(key);
        }
        case "ERROR" -> throw new BadEvent((int) Json.integer(object, "code"), null);
        default -> {} // A bookmark only moves the version on.
      }
      version = Json.requiredString(Json.object(object, "metadata"), "resourceVersion");
      sink.reached(version, /* byList= */ false);
    } catch (RuntimeException e) {
      throw e instanceof BadEvent ? e : new BadEvent(0, e);
    }
  }

  private void readPage(
      String query,
      Duration timeout,
      Consumer<Throwable> onThrown,
      Consumer<JsonObject> onItem,
      Consumer<JsonObject> onMeta) {
    var page = new StringBuilder();
    context.lists.add(
        () ->
            send(
                "list",
                () ->
                    context.client.stream(
                        sink.path() + "?" + query,
                        timeout,
                        context.executor,
                        () -> {},
                        page::append),
                onThrown,
                () -> onMeta.accept(ListPage.read(sink.kind(), page.toString(), onItem))));
  }

  /** Sends one request, and returns what ends with it. */
  @SuppressWarnings("FutureReturnValueIgnored") // Every ending leads to the next request.
  private CompletableFuture<?> send(
      String verb,
      Supplier<CompletableFuture<StreamingClient.Status>> start,
      Consumer<Throwable> onThrown,
      Runnable onEnd) {
    if (isStopped()) {
      return CompletableFuture.completedFuture(null);
    }
    CompletableFuture<StreamingClient.Status> request;
    try {
      request = start.get();
    } catch (RuntimeException | Error e) { // Such as an executor that is full or out of threads.
      request = CompletableFuture.failedFuture(e);
    }
    synchronized (this) {
      inFlight = request;
      if (stopped) {
        request.cancel(true);
      }
    }
    return request
        .handle(
            (status, thrown) -> {
              if (thrown != null) {
                onThrown.accept(thrown);
              } else if (status.code() == 200) {
                onEnd.run();
              } else {
                failed(verb, status.code(), "HTTP " + status.code(), status.retryAfter());
              }
              return null;
            })
        .exceptionally(thrown -> threw(verb, thrown));
  }

  private @Nullable Void threw(String verb, Throwable thrown) {
    // Never the message: a client may quote a header, and so a token, in it.
    Throwable cause = Throwables.getRootCause(thrown);
    int code = cause instanceof BadEvent event ? event.code : 0;
    String name = code == 0 ? cause.getClass().getName() : "HTTP " + code;
    failed(verb, code, TlsErrors.explain(thrown).orElse(name), null);
    return null;
  }

  private void failed(String verb, int code, String cause, @Nullable String retryAfter) {
    synced = false;
    // A server that sheds load is spared a list. Without the right to watch, only lists show drift.
    mustList |= code != 429;
    // After no answer too, since a check gives up on a dead connection much sooner than a list.
    mustCheck = !mustList || (code == 0 && verb.equals("list"));
    if (verb.equals("watch") && hasPassed(WATCH_TIME, roundStarted)) {
      pauses.reset();
    }
    synchronized (this) { // Or a failure could outlast the stop that forgets it.
      if (isStopped()) {
        return;
      }
      if (code != 410) { // An expired version is no fault.
        context.health.failed(this, verb, sink.path(), code, cause);
      }
    }
    Duration asked = Comparators.min(Transport.retryAfter(retryAfter), LIST_INTERVAL);
    runAfter(Comparators.max(rest(pauses.afterFailure(code)), asked), this::start);
  }

  /** Time spent watching counts as a pause, so a watch that has lasted is taken up at once. */
  private Duration rest(Duration pause) {
    return pause.minusNanos(now() - roundStarted);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure leads to the next attempt.
  private void runAfter(Duration delay, Runnable request) {
    Executor later =
        CompletableFuture.delayedExecutor(
            delay.toNanos(), TimeUnit.NANOSECONDS, MoreExecutors.directExecutor());
    CompletableFuture.runAsync(request, later).exceptionally(thrown -> threw("watch", thrown));
  }

  private long now() {
    return context.clock.read();
  }

  private boolean hasPassed(Duration time, long since) {
    return now() - since >= time.toNanos();
  }

  private static Duration stretched(Duration time) {
    return time.plusSeconds(ThreadLocalRandom.current().nextLong(time.toSeconds() + 1));
  }

  private String selector() {
    return parameter("labelSelector", sink.selector());
  }

  private static String parameter(String name, String value) {
    return value.isEmpty() ? "" : "&" + name + "=" + ApiServer.escape(value);
  }

  /** The server has ended a watch with an error, or sent what cannot be read. */
  private static final class BadEvent extends RuntimeException {
    private static final long serialVersionUID = 1;
    final int code;

    BadEvent(int code, @Nullable Throwable cause) {
      super(cause);
      this.code = code;
    }
  }
}
