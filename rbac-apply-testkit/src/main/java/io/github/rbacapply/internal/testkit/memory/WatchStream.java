package io.github.rbacapply.internal.testkit.memory;

import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import okio.Buffer;
import okio.Source;
import okio.Timeout;

/** The body of a watch: one line for each change, for as long as the caller reads. */
final class WatchStream implements Source {
  /** A cancelled call sends no signal to this body, so a waiting reader looks. */
  private static final long CANCEL_CHECK_MILLIS = 50;

  private final Store store;
  private final ResourceType type;
  private final Predicate<JsonObject> selected;
  private final BooleanSupplier ended;
  private final long deadline;
  private final Buffer pending = new Buffer();
  private int seen;
  private volatile boolean closed;

  /** The caller holds the store's lock. */
  WatchStream(Store store, ServedRequest served, ResourceType type, BooleanSupplier ended) {
    RequestInfo request = served.request();
    Options.checkList(request);
    String namespace = served.namespaceOf(type);
    int seconds = Reads.number(request, "timeoutSeconds");
    this.store = store;
    this.type = type;
    this.ended = ended;
    selected =
        Selectors.of(request)
            .and(object -> namespace.isEmpty() || Meta.namespace(object).equals(namespace));
    deadline =
        System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds > 0 ? seconds : Integer.MAX_VALUE);
    seen = Reads.number(request, "resourceVersion");
    if (seen == 0) {
      seen = store.version();
      store.list(type, namespace).stream()
          .filter(selected)
          .forEach(object -> emit("ADDED", type.present(object)));
    }
  }

  @Override
  public long read(Buffer sink, long limit) throws IOException {
    synchronized (store) {
      while (pending.size() == 0) {
        if (closed || ended.getAsBoolean() || System.nanoTime() - deadline > 0) {
          return -1;
        } else if (seen < store.version()) {
          report(store.change(++seen));
        } else {
          try {
            store.wait(CANCEL_CHECK_MILLIS);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while watching " + type.plural);
          }
        }
      }
      return pending.read(sink, limit);
    }
  }

  private void report(Store.Change change) {
    if (change.type() != type) {
      return;
    }
    JsonObject before = change.before();
    JsonObject after = change.after();
    if (after != null && selected.test(after)) {
      emit(before != null && selected.test(before) ? "MODIFIED" : "ADDED", type.present(after));
    } else if (before != null && selected.test(before)) {
      JsonObject last = type.present(before);
      Meta.of(last).addProperty("resourceVersion", Integer.toString(seen));
      emit("DELETED", last);
    }
  }

  private void emit(String event, JsonObject object) {
    pending.writeUtf8(JsonTree.of("type", event, "object", object) + "\n");
  }

  @Override
  public Timeout timeout() {
    return Timeout.NONE;
  }

  @Override
  public void close() {
    closed = true;
  }
}
