package io.github.rbacapply.josdk;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One set of informers for the controllers that have the same client and manager. It watches all
 * that any of them does, and ends with the last.
 */
final class SharedInformers {
  private record Key(KubernetesClient client, String manager) {}

  /** The SDK makes each dependent on its own, and gives two controllers no object to meet at. */
  private static final Map<Key, SharedInformers> RUNNING = new HashMap<>();

  private final Key key;
  private final List<Share> shares = new CopyOnWriteArrayList<>();
  private final RbacInformers informers;

  private SharedInformers(Key key, Scope scope) {
    this.key = key;
    this.informers =
        RbacInformers.on(Fabric8Client.cluster(key.client()))
            .within(scope)
            .ofManager(key.manager())
            .start(this::tell);
  }

  /** Returns a share, whose {@link Share#changeScope} makes the informers watch for it. */
  static Share join(
      KubernetesClient client,
      String manager,
      Scope scope,
      Consumer<Owner> onChange,
      Predicate<Owner> reconciles) {
    synchronized (RUNNING) {
      SharedInformers shared =
          RUNNING.computeIfAbsent(new Key(client, manager), key -> new SharedInformers(key, scope));
      Share share = shared.new Share(scope, onChange, reconciles);
      shared.shares.add(share);
      return share;
    }
  }

  private void tell(Owner owner) {
    shares.forEach(share -> share.onChange.accept(owner));
  }

  private Scope unionOfScopes() {
    List<Scope> scopes = Lists.transform(shares, share -> share.scope);
    Scope where =
        scopes.stream().anyMatch(scope -> scope.namespaces().isEmpty())
            ? Scope.all()
            : Scope.of(
                    scopes.stream()
                        .flatMap(scope -> scope.namespaces().orElseThrow().stream())
                        .toList())
                .withClusterScoped();
    return where.limitedTo(scopes.stream().flatMap(scope -> scope.kinds().stream()).toList());
  }

  /** One controller's use of the informers. */
  final class Share {
    private final Consumer<Owner> onChange;
    private final Predicate<Owner> reconciles;
    private Scope scope;

    private Share(Scope scope, Consumer<Owner> onChange, Predicate<Owner> reconciles) {
      this.scope = scope;
      this.onChange = onChange;
      this.reconciles = reconciles;
    }

    boolean anotherReconciles(Supplier<Owner> owner) {
      return Iterables.any(shares, other -> other != this && other.reconciles.test(owner.get()));
    }

    RbacInformers informers() {
      return informers;
    }

    void changeScope(Scope next) {
      synchronized (RUNNING) {
        scope = next;
        informers.changeScope(unionOfScopes());
      }
    }

    /** Waits until all is listed or something fails. Either way the applier knows what to trust. */
    void awaitSync(Duration timeout) {
      long deadline = System.nanoTime() + timeout.toNanos();
      while (!informers.isSynced()
          && informers.failure().isEmpty()
          && deadline - System.nanoTime() > 0
          && !Thread.currentThread().isInterrupted()) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
    }

    void leave() {
      synchronized (RUNNING) {
        shares.remove(this);
        if (shares.isEmpty()) {
          RUNNING.remove(key);
          informers.close();
        } else {
          informers.changeScope(unionOfScopes());
        }
      }
    }
  }
}
