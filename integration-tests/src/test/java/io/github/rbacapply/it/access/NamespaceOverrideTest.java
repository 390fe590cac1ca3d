package io.github.rbacapply.it.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.rewrite.Move;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.TestCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

@RealCluster(controllers = Controller.AGGREGATION)
class NamespaceOverrideTest {
  private static final String AUTH_READER = "extension-apiserver-authentication-reader";

  /** Something that a subject may do before the move, and its counterpart afterwards. */
  private record Probe(Subject before, AccessRequest was, Subject after, AccessRequest is) {}

  @Test
  void everyCorpusBundle_movesWithItsAccess(TestCluster cluster) throws IOException {
    for (String file : Corpus.files()) {
      Bundle bundle = Corpus.bundle(file);
      String home =
          bundle.objects(Account.class).stream()
              .map(account -> account.key().namespace())
              .findFirst()
              .orElse("kube-system");
      long revoked = moveAndCompare(cluster, bundle, List.of(home));
      // That file binds a User and no account.
      assertThat(revoked > 0).as(file).isEqualTo(!file.equals("k3s-ccm.yaml"));
    }
  }

  @Test
  void bothSnapshotFiles_moveIntoOneNamespace(TestCluster cluster) {
    Bundle both =
        Corpus.read("snapshot-controller.yaml")
            .plus(Corpus.read("csi-snapshotter.yaml"))
            .bundle()
            .withDefaultNamespace("default");
    // One request for each resource in each rule of the two files.
    assertThat(moveAndCompare(cluster, both, List.of("kube-system", "default"))).isEqualTo(22);
  }

  /** Applies the bundle, then its moved form. Returns how many requests the old accounts lost. */
  private static long moveAndCompare(TestCluster cluster, Bundle bundle, List<String> from) {
    String to = cluster.newNamespace();
    Move move = Move.of(from.get(0), to);
    for (String namespace : from) {
      move = move.and(namespace, to);
    }
    Bundle moved = move.applyTo(bundle).bundle();
    RbacApplier mine =
        RbacApplier.on(OfficialClient.cluster(cluster.admin()))
            .build()
            .ownedBy(Owner.of("move", to));
    try (var server = new Server(cluster)) {
      server.deleteOnClose(bundle);
      server.deleteOnClose(moved);
      server.createNamespaces(bundle);
      succeed(mine.apply(bundle));
      server.awaitAggregation();
      List<Probe> probes = probes(bundle, server, name -> from.contains(name) ? to : name);
      assertThat(probes)
          .isNotEmpty()
          .allMatch(probe -> cluster.allows(Identity.of(probe.before()), probe.was()));

      succeed(mine.apply(moved));
      server.awaitAggregation();

      assertThat(probes).allMatch(probe -> cluster.allows(Identity.of(probe.after()), probe.is()));
      List<Probe> revoked =
          probes.stream().filter(probe -> !probe.before().equals(probe.after())).toList();
      for (Probe probe : revoked) {
        Identity stranger = Identity.ofAccount(probe.before().namespace(), "stranger");
        for (AccessRequest request : ImmutableSet.of(probe.was(), probe.is())) {
          assertThat(
                  cluster.allows(Identity.of(probe.before()), request)
                      && !cluster.allows(stranger, request))
              .as("%s kept %s", probe.before(), request)
              .isFalse();
        }
      }
      assertThat(server.existing(bundle)).allMatch(key -> moved.find(key).isPresent());
      return revoked.size();
    }
  }

  private static List<Probe> probes(Bundle bundle, Server server, UnaryOperator<String> target) {
    Map<ObjectKey, RbacObject> roles =
        Maps.uniqueIndex(server.list(Kind.CLUSTER_ROLE, Kind.ROLE), RbacObject::key);
    var probes = new ArrayList<Probe>();
    for (Binding binding : bundle.objects(Binding.class)) {
      String namespace = binding.key().namespace();
      String newNamespace =
          binding.roleRef().name().equals(AUTH_READER) ? namespace : target.apply(namespace);
      for (Subject subject : binding.subjects()) {
        Subject after =
            new Subject(subject.type(), target.apply(subject.namespace()), subject.name());
        for (Rule rule : ((Role) roles.get(binding.roleKey())).rules()) {
          String verb = Iterables.getLast(rule.verbs());
          String name = Iterables.getFirst(rule.resourceNames(), "");
          for (String url : rule.nonResourceUrls()) {
            probes.add(
                new Probe(
                    subject,
                    AccessRequest.to(verb).onUrl(url),
                    after,
                    AccessRequest.to(verb).onUrl(url)));
          }
          for (String resource : rule.resources()) {
            var request =
                AccessRequest.to(verb).onResource(Iterables.getLast(rule.apiGroups()), resource);
            probes.add(
                new Probe(
                    subject,
                    request.in(namespace).named(name),
                    after,
                    request
                        .in(newNamespace)
                        .named(resource.startsWith("namespaces") ? target.apply(name) : name)));
          }
        }
      }
    }
    return probes;
  }

  private static void succeed(Report report) {
    assertThat(report.failures()).isEmpty();
  }
}
