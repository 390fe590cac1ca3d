package io.github.rbacapply.client;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.github.rbacapply.apply.RbacCache;
import io.github.rbacapply.internal.http.ListScope;
import io.github.rbacapply.model.Kind;
import io.kubernetes.client.informer.ResourceEventHandler;
import io.kubernetes.client.informer.SharedIndexInformer;
import io.kubernetes.client.informer.cache.Cache;
import io.kubernetes.client.informer.impl.DefaultSharedIndexInformer;
import io.kubernetes.client.openapi.ApiException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds a cache with one kind, from one namespace or from all. */
final class KindInformer {
  private static final Logger LOG = LoggerFactory.getLogger(OfficialInformers.class);

  private final String path;
  private final RawListerWatcher source;
  private final SharedIndexInformer<RawListerWatcher.Item> informer;
  private final AtomicBoolean stopped = new AtomicBoolean();

  KindInformer(OkHttpCluster cluster, Kind kind, String namespace, RbacCache cache) {
    path = new ListScope(kind, namespace).path();
    source = new RawListerWatcher(cluster, kind, path);
    informer =
        new DefaultSharedIndexInformer<>(
            RawListerWatcher.Item.class, source, 0, new Cache<>(), (type, failure) -> log(failure));
    RbacCache.Feed feed = cache.feed(kind, namespace, this::isSynced);
    informer.addEventHandler(
        new ResourceEventHandler<>() {
          @Override
          public void onAdd(RawListerWatcher.Item item) {
            feed.put(requireNonNull(item.stored()));
          }

          @Override
          public void onUpdate(RawListerWatcher.Item before, RawListerWatcher.Item item) {
            onAdd(item);
          }

          @Override
          public void onDelete(RawListerWatcher.Item item, boolean finalStateUnknown) {
            feed.remove(requireNonNull(item.stored()).key());
          }
        });
  }

  void start() {
    informer.run();
  }

  boolean isSynced() {
    return !stopped.get() && source.isWatching() && informer.hasSynced();
  }

  void stop() {
    if (!stopped.getAndSet(true)) {
      source.stop();
      informer.stop();
    }
  }

  private void log(Throwable failure) {
    if (stopped.get()) {
      return;
    }
    Throwable root = Throwables.getRootCause(failure);
    int status = root instanceof ApiException refused ? refused.getCode() : 0;
    // Never the message: a client may quote a header, and so a token, in it.
    String cause = status == 0 ? root.getClass().getName() : "HTTP " + status;
    if (status == 410) {
      LOG.debug("The watch of {} has expired and starts again.", path);
    } else {
      LOG.warn(
          "Watching {} failed with {} and will be tried again. It needs the rights to list and watch.",
          path,
          cause);
    }
  }
}
