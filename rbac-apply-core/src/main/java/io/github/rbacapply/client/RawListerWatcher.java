package io.github.rbacapply.client;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.net.UrlEscapers;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.json.Json;
import io.github.rbacapply.internal.json.ObjectReader;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Stored;
import io.kubernetes.client.common.KubernetesListObject;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.informer.ListerWatcher;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.models.V1ListMeta;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.util.CallGeneratorParams;
import io.kubernetes.client.util.Watch;
import io.kubernetes.client.util.Watchable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import okhttp3.Call;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Lists and watches for an informer, without the client's models: they reject the fields of a newer
 * server.
 */
final class RawListerWatcher
    implements ListerWatcher<RawListerWatcher.Item, RawListerWatcher.Items> {
  private static final Duration LIST_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration WATCH_GRACE = Duration.ofSeconds(30);

  private final OkHttpCluster cluster;
  private final Kind kind;
  private final String path;
  private @Nullable Call current;
  private boolean stopped;
  private volatile boolean watching;

  RawListerWatcher(OkHttpCluster cluster, Kind kind, String path) {
    this.cluster = cluster;
    this.kind = kind;
    this.path = path;
  }

  boolean isWatching() {
    return watching;
  }

  /** Ends the request in flight, which an interrupt would not, and allows no other. */
  synchronized void stop() {
    stopped = true;
    if (current != null) {
      current.cancel();
    }
  }

  @Override
  public Items list(CallGeneratorParams params) throws ApiException {
    try (Response response = execute(call("", LIST_TIMEOUT))) {
      JsonObject list = Json.parseObject(requireNonNull(response.body()).string());
      return new Items(
          kind,
          Json.requiredString(Json.object(list, "metadata"), "resourceVersion"),
          Json.objects(list, "items").stream()
              .map(json -> item(json, ObjectReader.read(kind, json)))
              .toList());
    } catch (IOException e) {
      throw new ApiException(e);
    }
  }

  @Override
  public Watchable<Item> watch(CallGeneratorParams params) throws ApiException {
    String query =
        "?watch=true&allowWatchBookmarks=true&timeoutSeconds="
            + params.timeoutSeconds
            + "&resourceVersion="
            + UrlEscapers.urlFormParameterEscaper().escape(params.resourceVersion);
    try {
      Call call = call(query, WATCH_GRACE.plusSeconds(params.timeoutSeconds));
      var events = new Events(call, execute(call));
      watching = true;
      return events;
    } catch (IOException e) {
      throw new ApiException(e);
    }
  }

  private synchronized Call call(String query, Duration timeout) throws IOException {
    if (stopped) {
      throw new IOException("The informer was stopped.");
    }
    current = cluster.get(path + query, timeout);
    return current;
  }

  private static Response execute(Call call) throws IOException, ApiException {
    Response response = call.execute();
    if (response.code() != 200) {
      response.close();
      throw new ApiException(response.code(), "The server refused.");
    }
    return response;
  }

  private Item item(JsonObject json, @Nullable Stored stored) {
    JsonObject meta = Json.object(json, "metadata");
    return new Item(
        kind,
        new V1ObjectMeta()
            .namespace(Json.string(meta, "namespace"))
            .name(Json.string(meta, "name"))
            .resourceVersion(Json.string(meta, "resourceVersion")),
        stored);
  }

  @SuppressWarnings("IterableAndIterator") // Watchable is both.
  private final class Events extends AbstractIterator<Watch.Response<Item>>
      implements Watchable<Item> {
    private final Call call;
    private final Response response;

    Events(Call call, Response response) {
      this.call = call;
      this.response = response;
    }

    @Override
    protected Watch.@Nullable Response<Item> computeNext() {
      Watch.Response<Item> event = null;
      try {
        String line = requireNonNull(response.body()).source().readUtf8Line();
        if (line == null) {
          return endOfData();
        }
        event = parse(Json.parseObject(line));
        return event;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        if (event == null) {
          response.close(); // Only the reading thread may.
        }
      }
    }

    private Watch.Response<Item> parse(JsonObject event) {
      String type = Json.requiredString(event, "type");
      JsonObject json = Json.object(event, "object");
      if (type.equals("ERROR")) {
        throw new IllegalStateException(
            new ApiException((int) Json.integer(json, "code"), "The server ended the watch."));
      }
      return new Watch.Response<>(
          type, item(json, type.equals("BOOKMARK") ? null : ObjectReader.read(kind, json)));
    }

    @Override
    public Iterator<Watch.Response<Item>> iterator() {
      return this;
    }

    @Override
    public void close() {
      watching = false;
      call.cancel();
    }
  }

  /** An object as an informer needs it. A bookmark, which reaches no handler, has no content. */
  public record Item(Kind kind, V1ObjectMeta metadata, @Nullable Stored stored)
      implements KubernetesObject {
    @Override
    public V1ObjectMeta getMetadata() {
      return metadata;
    }

    @Override
    public String getApiVersion() {
      return kind.apiVersion();
    }

    @Override
    public String getKind() {
      return kind.toString();
    }

    /** Does nothing. The informer calls this by reflection, and warns if it cannot. */
    public void setKind(String unused) {}

    /** Does nothing, as {@link #setKind} does. */
    public void setApiVersion(String unused) {}
  }

  record Items(Kind kind, String resourceVersion, List<Item> items)
      implements KubernetesListObject {
    @Override
    public V1ListMeta getMetadata() {
      return new V1ListMeta().resourceVersion(resourceVersion);
    }

    @Override
    public List<Item> getItems() {
      return items;
    }

    @Override
    public String getApiVersion() {
      return kind.apiVersion();
    }

    @Override
    public String getKind() {
      return kind + "List";
    }
  }
}
