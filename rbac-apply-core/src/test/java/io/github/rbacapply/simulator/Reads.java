package io.github.rbacapply.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.gson.JsonObject;
import io.github.rbacapply.cluster.ApiServer;
import io.github.rbacapply.cluster.CallLimits;
import io.github.rbacapply.cluster.ClusterReader;
import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.cluster.Parallel;
import io.github.rbacapply.cluster.RequestFailed;
import io.github.rbacapply.cluster.RequestSender;
import io.github.rbacapply.cluster.Transport;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.merge.Gone;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.Snapshot;
import io.github.rbacapply.plan.Step;
import io.github.rbacapply.plan.StepResult;
import io.github.rbacapply.record.ReservedKeys;
import io.kubernetes.client.openapi.JSON;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Serves the production reader over HTTP's paths and JSON, with others' writes in between: it sees
 * {@code early} up to the first request that {@code isLate}, and {@code late} from then on.
 */
final class Reads implements Transport {
  private static final Parallel ONE_BY_ONE =
      new Parallel(MoreExecutors.newDirectExecutorService(), 1, true);
  private static final CallLimits NO_RETRIES =
      new CallLimits(Duration.ofHours(1), Duration.ofHours(1), 1);
  private static final LoadingCache<Stored, String> JSON =
      CacheBuilder.newBuilder().maximumSize(2000).build(CacheLoader.from(Reads::json));
  private static final List<Stored> BUILT_IN =
      BuiltIns.OBJECTS.values().stream().map(Stored::of).toList();

  private final CallSpec call;
  private final Store late;
  private final Predicate<String> isLate;
  private Store store;

  private Reads(CallSpec call, Store early, Store late, Predicate<String> isLate) {
    this.call = call;
    this.store = early;
    this.late = late;
    this.isLate = isLate;
  }

  /** Others write between the search for the objects and that for temporary bindings. */
  static Snapshot snapshot(CallSpec call, Store early, Store late) {
    String search = "labelSelector=" + ApiServer.escape(ReservedKeys.TEMPORARY);
    return new Reads(call, early, late, path -> path.endsWith(search))
        .reader()
        .snapshot(call.request(), Set.of());
  }

  /** Others write between the read of a binding and those of its temporary ones. */
  static StepResult object(CallSpec call, ObjectKey key, Store early, Store late) {
    var requests = new AtomicInteger();
    try {
      return new StepResult.Observed(
          new Reads(call, early, late, path -> requests.getAndIncrement() > 0)
              .reader()
              .read(key, call.bundle()));
    } catch (RequestFailed failed) {
      return failed.result();
    }
  }

  static StepResult answer(CallSpec call, Step question, Store store) {
    if (question instanceof Step.ReadAll read) {
      return reader(call, store).readAgain(call.bundle(), read);
    }
    // No world has a resource, and an account that a stranger's binding names is taken to exist.
    return question instanceof Step.Survey survey
        ? reader(call, store).survey(survey)
        : new StepResult.Vanished(Gone.NOTHING, null, List.of());
  }

  static ClusterReader reader(CallSpec call, Store store) {
    return new Reads(call, store, store, path -> false).reader();
  }

  private ClusterReader reader() {
    var sender = new RequestSender(this, NO_RETRIES);
    return new ClusterReader(
        Notation.SCOPE, sender, new ApiServer(sender, Notation.SCOPE, "simulator"), ONE_BY_ONE);
  }

  @Override
  public Reply send(String method, String path, String body, Duration timeout) {
    store = isLate.test(path) ? late : store;
    if (method.equals("POST")) {
      return reply(
          201, "{\"status\":{\"allowed\":true}}"); // Whether it may create what it may not list.
    }
    ListScope where =
        ListScope.in(Notation.SCOPE, kind -> true).stream()
            .filter(each -> path.startsWith(each.path()))
            .findAny()
            .orElseThrow(() -> new Law.Violation(Law.CONFINED, "read " + path));
    String rest = path.substring(where.path().length());
    Predicate<ObjectKey> isAskedFor =
        key -> where.contains(key) && (rest.startsWith("?") || rest.equals("/" + key.name()));
    for (Map.Entry<ObjectKey, Integer> unreadable : call.unreadable().entrySet()) {
      if (isAskedFor.test(unreadable.getKey())) {
        return reply(unreadable.getValue(), "{\"kind\":\"Status\",\"message\":\"no\"}");
      }
    }
    int selector = rest.indexOf("labelSelector=");
    String label =
        selector < 0
            ? ""
            : URLDecoder.decode(rest.substring(selector + "labelSelector=".length()), UTF_8);
    String found =
        Stream.concat(store.all().stream(), BUILT_IN.stream())
            .filter(stored -> isAskedFor.test(stored.key()))
            .filter(
                stored -> label.isEmpty() || stored.object().metadata().labels().containsKey(label))
            .map(JSON::getUnchecked)
            .collect(joining(","));
    if (rest.startsWith("?")) {
      return reply(
          200, "{\"kind\":\"" + where.kind() + "List\",\"metadata\":{},\"items\":[" + found + "]}");
    }
    return found.isEmpty()
        ? reply(404, "{\"kind\":\"Status\",\"reason\":\"NotFound\",\"code\":404}")
        : reply(200, found);
  }

  private static Reply reply(int status, String body) {
    return new Reply(status, body, Duration.ZERO, List.of());
  }

  private static String json(Stored stored) {
    JsonObject json = ObjectWriter.write(stored.object(), stored.unmodelled());
    JsonObject metadata = json.getAsJsonObject("metadata");
    metadata.addProperty("uid", stored.uid());
    metadata.addProperty("resourceVersion", stored.resourceVersion());
    Json.putStrings(metadata, "finalizers", stored.finalizers());
    if (stored.isTerminating()) {
      metadata.addProperty("deletionTimestamp", "2020-01-01T00:00:00Z");
    }
    return json.toString();
  }
}
