package io.github.rbacapply.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.rights.Demand;
import io.github.rbacapply.internal.testkit.rights.MissingRights;
import io.github.rbacapply.internal.testkit.rights.Placement;
import io.github.rbacapply.internal.testkit.rights.Recording;
import io.github.rbacapply.internal.testkit.state.ClusterRbac;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Subject;
import io.kubernetes.client.openapi.ApiClient;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * An operator's account and rights in one test, from {@link ShippedOperator#installIn}. Its clients
 * have the account's token and no other credential, and what they send counts as used. Thread-safe.
 *
 * <pre>{@code
 * Installation installation = shipped.installIn(cluster);
 * new MyOperator(installation.client(), cluster.namespace()).start();
 * }</pre>
 */
public final class Installation {
  private record Sent(RecordedRequest request, Demand demand) {}

  private final TestCluster cluster;
  private final Placement placement;
  private final Subject account;
  private final List<RbacObject> given;
  private final Bundle shipped;
  private final InstalledRights rights;
  private final RequestRecorder recorder = new RequestRecorder();
  private final Queue<Sent> sent = new ConcurrentLinkedQueue<>();
  private final List<Predicate<? super RecordedRequest>> expected = new CopyOnWriteArrayList<>();
  private final Set<CountDownLatch> underWay = ConcurrentHashMap.newKeySet();
  private volatile boolean ended;

  private Installation(TestCluster cluster, Placement placement, Subject account, Bundle shipped) {
    this.cluster = cluster;
    this.placement = placement;
    this.account = account;
    this.shipped = shipped;
    rights = new InstalledRights(cluster, placement.place(shipped), Identity.of(account));
    given = rights.install();
  }

  static Installation start(
      TestCluster cluster, Bundle shipped, Account account, List<String> watched) {
    String home = cluster.namespace();
    var moves = new TreeMap<String, String>();
    Placement.namespaceOf(account.asSubject(), shipped)
        .ifPresent(namespace -> moves.put(namespace, home));
    for (RbacObject object : shipped.objects()) {
      String namespace = object.key().namespace();
      if (!namespace.isEmpty() && !namespace.startsWith("kube-")) {
        moves.computeIfAbsent(namespace, unused -> cluster.newNamespace());
      }
    }
    var placement =
        new Placement(moves, home, watched.isEmpty() ? List.of(home) : watched, cluster::madeUp);
    Subject subject = Subject.account(home, account.key().name());
    var installation = new Installation(cluster, placement, subject, shipped);
    installation.recorder.afterEach(installation::note);
    cluster.onClose(installation::end);
    return installation;
  }

  /** Returns an official client that acts as the operator. */
  public ApiClient client() {
    String token = cluster.token(account.namespace(), account.name());
    return Clients.intercept(
        recorder.wrap(cluster.withToken(token)),
        chain -> {
          var recorded = new CountDownLatch(1);
          underWay.add(recorded);
          try {
            return chain.proceed(chain.request());
          } finally {
            underWay.remove(recorded);
            recorded.countDown();
          }
        });
  }

  /** Returns a fabric8 client that acts as the operator. It is closed when the test ends. */
  public KubernetesClient fabric8() {
    return cluster.fabric8().actingAs(client());
  }

  /** Returns a kubeconfig with which another process acts as the operator. */
  public String kubeconfig() {
    return cluster.kubeconfig(client());
  }

  /** Returns the operator's account in this test. */
  public Subject account() {
    return account;
  }

  /**
   * Returns the namespace that stands for one of the manifests' in this test.
   *
   * @throws IllegalArgumentException if no role, binding or account was moved from there
   */
  public String namespaceFor(String shippedNamespace) {
    String moved = placement.moves().get(shippedNamespace);
    checkArgument(
        moved != null,
        "Nothing was moved from namespace %s. Name one of %s.",
        shippedNamespace,
        placement.moves().keySet());
    return moved;
  }

  /**
   * Lets these requests be denied in this test, as when it takes a right away on purpose. A denied
   * one then neither fails the test nor counts as used.
   */
  public void expectDenials(Predicate<? super RecordedRequest> requests) {
    expected.add(requireNonNull(requests, "requests"));
  }

  /** Describes each request that RBAC has denied unexpectedly, with the rule to add. */
  public List<String> denials() {
    return MissingRights.of(List.of(recording().denials()), shipped);
  }

  /**
   * Takes the operator's rights away before the test ends, so that other manifests can be
   * installed. Stop the operator first. Its {@link #denials} are then the caller's to judge.
   */
  public void uninstall() {
    ended = true;
    rights.uninstall();
  }

  Recording recording() {
    // A test can see the effect of a request before its reply has come back.
    for (CountDownLatch recorded : List.copyOf(underWay)) {
      checkState(
          Uninterruptibles.awaitUninterruptibly(recorded, 1, TimeUnit.MINUTES),
          "A request of the operator has had no reply for a minute. Stop the operator first.");
    }
    List<Demand> demands =
        sent.stream()
            .filter(
                each ->
                    !each.demand().wasDenied()
                        || expected.stream().noneMatch(denial -> denial.test(each.request())))
            .map(Sent::demand)
            .toList();
    return new Recording(
        Identity.of(account), demands, Optional.of(placement), given, rights.placed());
  }

  private void note(RecordedRequest request) {
    // An operator that outlives its test is denied everything, which says nothing of its rights.
    if (!ended) {
      sent.add(new Sent(request, request.demand(key -> ClusterRbac.find(cluster.admin(), key))));
    }
  }

  private void end() {
    List<String> denials = ended ? List.of() : denials();
    ended = true;
    if (!denials.isEmpty()) {
      throw new AssertionError("The operator was denied:\n" + String.join("\n", denials));
    }
  }
}
