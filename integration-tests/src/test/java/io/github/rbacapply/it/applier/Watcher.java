package io.github.rbacapply.it.applier;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.watch.StreamingClient;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One owner's informers and applier on one client, with a count of what they ask of it. */
final class Watcher implements AutoCloseable {
  final Queue<Owner> told = new ConcurrentLinkedQueue<>();
  final AtomicInteger lists = new AtomicInteger();
  final AtomicInteger watches = new AtomicInteger();
  final AtomicInteger requests = new AtomicInteger();
  final RbacInformers informers;
  final RbacApplier applier;

  Watcher(Cluster client, Scope scope, Owner owner) {
    var counted = new Counted(client);
    // The event of its own create can come late, and must not pass for news of a later change.
    informers =
        RbacInformers.on(counted)
            .within(scope)
            .ofManager(owner.manager())
            .start(told::add, creator -> {});
    applier = RbacApplier.on(counted).informers(informers).build().ownedBy(owner);
  }

  /** Applies until the cache alone shows that nothing needs doing. */
  void converge(Bundle desired) {
    within(
        Duration.ofMinutes(2),
        "an apply with no request",
        () -> {
          requests.set(0);
          return informers.isSynced() && applier.apply(desired).isSuccess() && requests.get() == 0;
        });
    told.clear();
  }

  static void within(Duration limit, String what, BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(limit);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as("waiting for %s", what).isBefore(deadline);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
  }

  @Override
  public void close() {
    informers.close();
  }

  private final class Counted implements Cluster, StreamingClient {
    private final Cluster client;

    Counted(Cluster client) {
      this.client = client;
    }

    @Override
    public Response send(Request request) throws IOException, InterruptedException {
      requests.incrementAndGet();
      return client.send(request);
    }

    @Override
    public CompletableFuture<Status> stream(
        String path,
        Duration timeout,
        Executor executor,
        Runnable onOpen,
        Consumer<String> onLine) {
      if (!path.endsWith("?limit=1")) {
        lists.incrementAndGet();
      }
      return ((StreamingClient) client).stream(path, timeout, executor, onOpen, onLine);
    }

    @Override
    public CompletableFuture<Status> watch(
        String path,
        Duration timeout,
        Executor executor,
        Runnable onOpen,
        Consumer<String> onLine) {
      watches.incrementAndGet();
      return ((StreamingClient) client).watch(path, timeout, executor, onOpen, onLine);
    }
  }
}
