package io.github.rbacapply.testkit.check;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.server.Polling;
import io.github.rbacapply.internal.testkit.state.ClusterRbac;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.Installation;
import io.github.rbacapply.testkit.TestCluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The namespaces of one run, and the operator's manifests as they are installed among them. */
final class Site {
  private final TestCluster cluster;
  private final Setup setup;
  private final List<String> tenants;
  private final Map<Release, List<String>> watchedBy = new HashMap<>();

  Site(TestCluster cluster, Setup setup) {
    this.cluster = cluster;
    this.setup = setup;
    tenants = List.of(cluster.newNamespace(), cluster.newNamespace());
  }

  /** Installs a release where its rights say that it is meant to work. */
  Installation install(Release release) {
    if (!watchedBy.containsKey(release)) {
      watchedBy.put(release, findWatched(release));
      for (String namespace : namespacesOf(release)) {
        setup
            .samples()
            .forEach(sample -> Resource.installer(cluster).install(sample.companionsIn(namespace)));
      }
    }
    Installation installation = install(release, watchedBy(release));
    installation.expectDenials(setup.expectedDenials());
    return installation;
  }

  /** Returns what an installed release watches, which is nothing if it watches all. */
  List<String> watchedBy(Release release) {
    return requireNonNull(watchedBy.get(release));
  }

  /**
   * Returns where resources go: not beside the operator, where it may hold more, if it allows that.
   */
  List<String> namespacesOf(Release release) {
    return watchedBy(release).isEmpty() ? tenants : watchedBy(release);
  }

  private List<String> findWatched(Release release) {
    if (!release.confined() && mayList(release, List.of(), "")) {
      return List.of();
    } else if (mayList(release, tenants, tenants.get(0))) {
      return tenants;
    }
    // An operator that may list its resources nowhere gets a denial, which says what to add.
    return release.confined() || mayList(release, List.of(), cluster.namespace())
        ? List.of(cluster.namespace())
        : List.of();
  }

  private boolean mayList(Release release, List<String> watched, String namespace) {
    Installation trial = install(release, watched);
    try {
      AccessRequest listing =
          new Resource(cluster, setup.samples().get(0), tenants.get(0)).listing();
      return ClusterRbac.authorizer(cluster.admin())
          .allows(Identity.of(trial.account()), listing.in(namespace));
    } finally {
      trial.uninstall();
    }
  }

  private Installation install(Release release, List<String> watched) {
    var places = new LinkedHashSet<>(watched);
    // What names no namespace is applied along with an account that names none, so it is there too.
    if (release.shipped().usedRights().subject().namespace().isEmpty()) {
      places.add(cluster.namespace());
    }
    return release.shipped().installIn(cluster, places.toArray(String[]::new));
  }

  /** Starts the controllers, and waits until the garbage collector knows the custom resource. */
  void startControllers(Ledger ledger) {
    cluster.startControllers(Controller.GARBAGE_COLLECTION, Controller.AGGREGATION);
    var owner = new Resource(cluster, setup.samples().get(0), tenants.get(0));
    JsonObject stored = owner.create();
    JsonObject reference =
        JsonTree.of(
            "apiVersion", stored.get("apiVersion"),
            "kind", stored.get("kind"),
            "name", JsonTree.string(stored, "metadata", "name"),
            "uid", JsonTree.string(stored, "metadata", "uid"));
    String path = "/api/v1/namespaces/" + tenants.get(0) + "/configmaps";
    JsonObject dependent =
        JsonTree.of(
            "metadata", JsonTree.of("name", "collected", "ownerReferences", List.of(reference)));
    Clients.send(cluster.admin(), "POST", path, dependent).orThrow("create a ConfigMap");
    ledger.remove(owner.path());
    Polling.untilOrThrow(
        Duration.ofMinutes(2),
        () ->
            Clients.send(cluster.admin(), "GET", path + "/collected", null).code() == 404
                ? Optional.empty()
                : Optional.of("the garbage collector has not removed what " + owner + " owned"));
  }
}
