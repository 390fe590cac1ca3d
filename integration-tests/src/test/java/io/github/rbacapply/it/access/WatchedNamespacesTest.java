package io.github.rbacapply.it.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Checks;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.rewrite.Narrow;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@RealCluster
class WatchedNamespacesTest {
  private static final Identity OPERATOR = Identity.ofAccount("keda", "keda-operator");
  private static final String EVENTING = "/apis/eventing.keda.sh/v1alpha1/";
  private static final String CLUSTER_SOURCES = EVENTING + "clustercloudeventsources";

  private static String sourcesIn(String namespace) {
    return EVENTING + "namespaces/" + namespace + "/cloudeventsources";
  }

  private static int list(TestCluster cluster, String path) {
    return PlainRequests.send(cluster.asAccount("keda", "keda-operator"), "GET", path, null)
        .status();
  }

  private static void defineResources(TestCluster cluster, Server server) throws IOException {
    for (String plural : List.of("cloudeventsources", "clustercloudeventsources")) {
      String name = plural + ".eventing.keda.sh";
      String definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
      Server.await(
          "an earlier CRD to go",
          () ->
              PlainRequests.send(cluster.admin(), "GET", definitions + "/" + name, null).status()
                  == 404);
      server.create(definitions, name, Corpus.definition(Corpus.KEDA, name));
      Server.await(
          name,
          () ->
              PlainRequests.send(cluster.admin(), "GET", EVENTING + plural, null).status() == 200);
    }
  }

  @Test
  void upstreamCharts_grantTooLittleAndThenTooMuch(TestCluster cluster) throws IOException {
    try (var broken = new Server(cluster)) {
      broken.create(Corpus.bundle("keda-2.16.0-watch-namespaces.yaml"));
      broken.settle();
      assertThat(list(cluster, CLUSTER_SOURCES)).isEqualTo(403);
    }
    try (var fixed = new Server(cluster)) {
      fixed.create(Corpus.bundle("keda-2.17.1-watch-namespaces.yaml"));
      fixed.settle();
      assertThat(
              cluster.allows(
                  OPERATOR,
                  AccessRequest.to("list")
                      .onResource("eventing.keda.sh", "cloudeventsources")
                      .in(cluster.namespace())))
          .isTrue();
    }
  }

  @Test
  void narrowedAndBack_keepsTheClusterScopedPart_hasNoGap_andLeavesNothing(TestCluster cluster)
      throws IOException {
    List<String> watched = List.of(cluster.newNamespace(), cluster.newNamespace());
    String elsewhere = cluster.newNamespace();
    Bundle wide = Corpus.bundle(Corpus.KEDA);
    Bundle narrow =
        Narrow.of("keda-operator", watched)
            .knowing(Corpus.catalog(Corpus.KEDA))
            .with(Narrow.Mode.CONFINE_WILDCARDS)
            .applyTo(wide)
            .bundle();
    assertThat(Checks.run(narrow, Corpus.catalog(Corpus.KEDA))).isEmpty();
    var recorder = new RequestRecorder();
    RbacApplier mine =
        RbacApplier.on(OfficialClient.cluster(recorder.wrap(cluster.admin())))
            .concurrency(1)
            .build()
            .ownedBy(Owner.of("keda", elsewhere));

    try (var server = new Server(cluster)) {
      defineResources(cluster, server);
      server.createNamespaces(wide);
      server.deleteOnClose(narrow);
      assertThat(mine.apply(wide).failures()).isEmpty();
      var statusesAfterWrites = new CopyOnWriteArrayList<Integer>();
      recorder.afterEach(
          request -> {
            if (request.isWrite()) {
              server.settle();
              Stream.of(CLUSTER_SOURCES, sourcesIn(watched.get(0)), sourcesIn(watched.get(1)))
                  .forEach(path -> statusesAfterWrites.add(list(cluster, path)));
            }
          });

      assertThat(mine.apply(narrow).failures()).isEmpty();
      assertThat(list(cluster, CLUSTER_SOURCES)).isEqualTo(200);
      assertThat(list(cluster, sourcesIn(elsewhere))).isEqualTo(403);
      assertThat(list(cluster, EVENTING + "cloudeventsources")).isEqualTo(403);
      assertThat(list(cluster, "/api/v1/namespaces/" + elsewhere + "/secrets")).isEqualTo(403);
      assertThat(server.existing(narrow)).isEqualTo(keys(narrow));

      assertThat(mine.apply(wide).failures()).isEmpty();
      assertThat(list(cluster, sourcesIn(elsewhere))).isEqualTo(200);
      assertThat(server.existing(narrow)).isEqualTo(keys(wide));
      assertThat(statusesAfterWrites).hasSizeGreaterThanOrEqualTo(3 * 10).containsOnly(200);
    }
  }

  @Test
  void rolesOnly_isInstalledWithNoClusterRights(TestCluster cluster) {
    String namespace = cluster.namespace();
    Subject agent = Subject.account(namespace, "agent");
    Bundle wide =
        Bundle.of(
            Role.of(
                ObjectKey.clusterRole("agent"),
                new Rule(
                    Set.of("get"),
                    Set.of(""),
                    Set.of("configmaps", "namespaces", "nodes"),
                    Set.of(),
                    Set.of()),
                Rule.onUrl("/metrics", "get")),
            Binding.of(ObjectKey.clusterRoleBinding("agent"), RoleRef.clusterRole("agent"), agent));
    Bundle narrow =
        Narrow.of("agent", List.of(namespace)).with(Narrow.Mode.ROLES_ONLY).applyTo(wide).bundle();
    try (var server = new Server(cluster)) {
      server.create(
          Bundle.of(
              Role.of(
                  ObjectKey.role(namespace, "tenant"),
                  Rule.onResource(Kind.RBAC_GROUP, "*", "get", "list", "create"),
                  Rule.onResource("", "configmaps", "get"),
                  Rule.onResource("", "namespaces", "get")),
              Binding.of(
                  ObjectKey.roleBinding(namespace, "tenant"),
                  RoleRef.role("tenant"),
                  Subject.user("tenant"))));
      server.settle();
      assertThat(
              RbacApplier.on(OfficialClient.cluster(cluster.asUser("tenant")))
                  .within(Scope.of(namespace))
                  .build()
                  .apply(narrow)
                  .failures())
          .isEmpty();
      server.settle();
      assertThat(
              cluster.allows(
                  Identity.of(agent),
                  AccessRequest.to("get").onResource("", "configmaps").in(namespace)))
          .isTrue();
      assertThat(
              PlainRequests.send(
                      cluster.asAccount(namespace, "agent"),
                      "GET",
                      "/api/v1/namespaces/" + namespace,
                      null)
                  .status())
          .isEqualTo(200);
    }
  }

  private static List<ObjectKey> keys(Bundle bundle) {
    return bundle.objects().stream().map(RbacObject::key).toList();
  }
}
