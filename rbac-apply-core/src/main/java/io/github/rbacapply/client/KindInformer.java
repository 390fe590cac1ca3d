package io.github.rbacapply.client;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.net.UrlEscapers;
import com.google.gson.JsonObject;
import io.github.rbacapply.apply.RbacCache;
import io.github.rbacapply.internal.http.ListScope;
import io.github.rbacapply.internal.json.Json;
import io.github.rbacapply.internal.json.ObjectReader;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import io.kubernetes.client.openapi.ApiException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists and then watches one kind, in one namespace or in all, and feeds a cache. It does without
 * the client's informers, whose models reject the fields of a newer server.
 */
final class KindInformer {
  private static final Logger LOG = LoggerFactory.getLogger(OfficialInformers.class);
  private static final Duration LIST_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration WATCH_TIME = Duration.ofMinutes(5);
  private static final Duration WATCH_GRACE = Duration.ofSeconds(30);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private final OkHttpCluster cluster;
  private final ListScope where;
  private final RbacCache.Feed feed;
  private final Thread thread = new Thread(this::run, "rbac-apply-watch");
  private final Set<ObjectKey> known = new HashSet<>();
  private @Nullable Call current;
  private volatile boolean stopped;
  private volatile boolean watching;

  KindInformer(OkHttpCluster cluster, ListScope where, RbacCache cache) {
    this.cluster = cluster;
    this.where = where;
    this.feed = cache.feed(where.kind(), where.namespace(), this::isSynced);
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  boolean isSynced() {
    return watching && !stopped;
  }

  /** Ends the request in flight, which an interrupt would not, and allows no other. */
  synchronized void stop() {
    stopped = true;
    thread.interrupt();
    if (current != null) {
      current.cancel();
    }
  }

  private void run() {
    String version = "";
    Duration pause = SHORTEST_PAUSE;
    while (!stopped) {
      long started = System.nanoTime();
      try {
        version = watch(version.isEmpty() ? list() : version);
        pause = SHORTEST_PAUSE;
      } catch (IOException | ApiException | RuntimeException failure) {
        version = "";
        pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE);
        log(failure);
      }
      // Time spent watching counts, so a watch that has lasted is taken up again at once.
      Duration spent = Duration.ofNanos(System.nanoTime() - started);
      try {
        TimeUnit.MILLISECONDS.sleep(pause.minus(spent).toMillis());
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  /** Feeds what exists and what has gone, and returns the version to watch from. */
  private String list() throws IOException, ApiException {
    try (Response response = get("", LIST_TIMEOUT)) {
      JsonObject list = Json.parseObject(requireNonNull(response.body()).string());
      String version = versionOf(list);
      var gone = new HashSet<>(known);
      for (JsonObject item : Json.objects(list, "items")) {
        gone.remove(put(item));
      }
      gone.forEach(this::remove);
      return version;
    }
  }

  /** Feeds events until the server ends the watch, and returns the version to go on from. */
  private String watch(String from) throws IOException, ApiException {
    String query =
        "?watch=true&allowWatchBookmarks=true&timeoutSeconds=%s&resourceVersion=%s"
            .formatted(WATCH_TIME.toSeconds(), UrlEscapers.urlFormParameterEscaper().escape(from));
    String version = from;
    try (Response response = get(query, WATCH_TIME.plus(WATCH_GRACE))) {
      watching = true;
      var lines = requireNonNull(response.body()).source();
      for (String line = lines.readUtf8Line(); line != null; line = lines.readUtf8Line()) {
        JsonObject event = Json.parseObject(line);
        JsonObject object = Json.object(event, "object");
        switch (Json.requiredString(event, "type")) {
          case "ADDED", "MODIFIED" -> put(object);
          case "DELETED" -> remove(ObjectReader.read(where.kind(), object).key());
          case "ERROR" ->
              throw new ApiException((int) Json.integer(object, "code"), "The watch has ended.");
          default -> {} // A bookmark only moves the version on.
        }
        version = versionOf(object);
      }
      return version;
    } finally {
      watching = false;
    }
  }

  private ObjectKey put(JsonObject object) {
    Stored stored = ObjectReader.read(where.kind(), object);
    known.add(stored.key());
    feed.put(stored);
    return stored.key();
  }

  private void remove(ObjectKey key) {
    known.remove(key);
    feed.remove(key);
  }

  private Response get(String query, Duration timeout) throws IOException, ApiException {
    Call call = cluster.get(where.path() + query, timeout);
    synchronized (this) {
      current = call;
      if (stopped) {
        throw new IOException("The informer was stopped.");
      }
    }
    Response response = call.execute();
    if (response.code() != 200) {
      response.close();
      throw new ApiException(response.code(), "The server refused.");
    }
    return response;
  }

  private static String versionOf(JsonObject object) {
    return Json.requiredString(Json.object(object, "metadata"), "resourceVersion");
  }

  private void log(Exception failure) {
    int status = failure instanceof ApiException refused ? refused.getCode() : 0;
    if (status == 410) {
      LOG.debug("The watch of {} has expired and starts again.", where.path());
    } else if (!stopped) {
      // Never the message: a client may quote a header, and so a token, in it.
      LOG.warn(
          "Watching {} failed with {} and will be tried again. It needs the rights to list and watch.",
          where.path(),
          status == 0 ? failure.getClass().getName() : "HTTP " + status);
    }
  }
}
