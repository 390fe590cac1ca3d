package io.github.rbacapply.testkit;

import static io.github.rbacapply.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.AuthenticationV1Api;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1PolicyRule;
import io.kubernetes.client.openapi.models.V1Role;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1RoleRef;
import io.kubernetes.client.openapi.models.V1SelfSubjectReview;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import io.kubernetes.client.openapi.models.V1UserInfo;
import io.kubernetes.client.util.Config;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@link TestCluster} promises on either kind of cluster. */
abstract class TestClusterCases {
  private static final Set<String> namespacesSeen = ConcurrentHashMap.newKeySet();

  TestCluster cluster;

  @BeforeEach
  void keepCluster(TestCluster injected) {
    cluster = injected;
  }

  static Identity whoIs(ApiClient client) throws ApiException {
    V1UserInfo user =
        new AuthenticationV1Api(client)
            .createSelfSubjectReview(new V1SelfSubjectReview())
            .execute()
            .getStatus()
            .getUserInfo();
    return new Identity(user.getUsername(), Set.copyOf(user.getGroups()));
  }

  ApiClient viaKubeconfig(ApiClient client) throws IOException {
    return Config.fromConfig(new StringReader(cluster.kubeconfig(client)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void namespace_isFreshAndSharedWithBeforeEach(int repeat, TestCluster injected) throws Exception {
    assertThat(injected.namespace())
        .isEqualTo(cluster.namespace())
        .isNotEqualTo(cluster.newNamespace());
    assertThat(namespacesSeen.add(cluster.namespace())).isTrue();
    cluster.createNamespace(cluster.namespace());
    assertThat(
            new CoreV1Api(cluster.admin())
                .readNamespace(cluster.namespace())
                .execute()
                .getStatus()
                .getPhase())
        .isEqualTo("Active");
  }

  @Test
  void createNamespace_badName_saysWhy() {
    assertThatThrownBy(() -> cluster.createNamespace("Upper"))
        .hasMessageContainingAll("namespace Upper", "RFC 1123");
  }

  @Test
  void clients_andTheirKubeconfigs_haveTheIdentityAskedFor() throws Exception {
    String longName = "n".repeat(100);
    Map<Identity, ApiClient> clients =
        Map.of(
            Identity.ofUser("zoë", "dev", "a,b"), cluster.asUser("zoë", "dev", "a,b"),
            Identity.ofAccount("nowhere", longName), cluster.asAccount("nowhere", longName),
            whoIs(cluster.admin()), cluster.admin());
    for (var entry : clients.entrySet()) {
      assertThat(whoIs(entry.getValue())).isEqualTo(entry.getKey());
      assertThat(whoIs(viaKubeconfig(entry.getValue()))).isEqualTo(entry.getKey());
      assertThat(whoIs(viaKubeconfig(new RequestRecorder().wrap(entry.getValue()))))
          .isEqualTo(entry.getKey());
    }
  }

  @Test
  void asUser_blankName_isRefusedRatherThanAdmin() {
    assertThatThrownBy(() -> cluster.asUser(" ")).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void token_authenticatesTheAccount() throws Exception {
    String namespace = cluster.namespace();
    assertThatThrownBy(() -> cluster.token(namespace, "agent"))
        .hasMessageContainingAll("/agent", "404");
    new CoreV1Api(cluster.admin())
        .createNamespacedServiceAccount(
            namespace, new V1ServiceAccount().metadata(new V1ObjectMeta().name("agent")))
        .execute();

    assertThat(whoIs(cluster.withToken(cluster.token(namespace, "agent"))))
        .isEqualTo(Identity.ofAccount(namespace, "agent"));
    assertThatThrownBy(() -> whoIs(cluster.withToken("wrong")))
        .hasFieldOrPropertyWithValue("code", 401);
  }

  @Test
  void allows_readsGroupSubresourceNameAndUrl() throws Exception {
    String namespace = cluster.namespace();
    var rbac = new RbacAuthorizationV1Api(cluster.admin());
    var metadata = new V1ObjectMeta().name("scaler");
    rbac.createNamespacedRole(
            namespace,
            new V1Role()
                .metadata(metadata)
                .addRulesItem(
                    new V1PolicyRule()
                        .addVerbsItem("get")
                        .addApiGroupsItem("a.example")
                        .addResourcesItem("apps/scale")
                        .addResourceNamesItem("web")))
        .execute();
    rbac.createNamespacedRoleBinding(
            namespace,
            new V1RoleBinding()
                .metadata(metadata)
                .roleRef(new V1RoleRef().kind("Role").name("scaler"))
                .addSubjectsItem(new RbacV1Subject().kind("User").name("ann")))
        .execute();
    Identity ann = Identity.ofUser("ann");

    eventually(
        () ->
            assertThat(
                    cluster.allows(
                        ann,
                        AccessRequest.to("get")
                            .onResource("a.example", "apps/scale")
                            .in(namespace)
                            .named("web")))
                .isTrue());
    assertThat(
            cluster.allows(
                ann, AccessRequest.to("get").onResource("a.example", "apps/scale").in(namespace)))
        .isFalse();
    assertThat(
            cluster.allows(
                ann,
                AccessRequest.to("get").onResource("a.example", "apps").in(namespace).named("web")))
        .isFalse();
    assertThat(
            cluster.allows(
                ann, AccessRequest.to("get").onResource("a.example", "apps/scale").named("web")))
        .isFalse();
    assertThat(cluster.allows(ann, AccessRequest.to("get").onUrl("/version"))).isTrue();
    assertThat(cluster.allows(ann, AccessRequest.to("get").onUrl("/metrics"))).isFalse();
  }

  @Test
  void fabric8_watchesAndIsRecordedAndFaultedThroughTheKubeconfig() throws Exception {
    var faults = new FaultInjector();
    var recorder = new RequestRecorder();
    faults.on(request -> request.verb().equals("create")).inject(Fault.serverError(503));
    String kubeconfig = cluster.kubeconfig(recorder.wrap(faults.wrap(cluster.admin())));
    var config = io.fabric8.kubernetes.client.Config.fromKubeconfig(kubeconfig);

    try (var fabric8 = new KubernetesClientBuilder().withConfig(config).build();
        var informer = fabric8.rbac().roles().inNamespace(cluster.namespace()).inform()) {
      var roles = fabric8.rbac().roles().inNamespace(cluster.namespace());
      roles
          .resource(new RoleBuilder().withNewMetadata().withName("r").endMetadata().build())
          .create();
      // Messages of each size that a WebSocket frames differently.
      for (String note : List.of("small", "x".repeat(70_000))) {
        roles
            .withName("r")
            .edit(
                role ->
                    new RoleBuilder(role)
                        .editMetadata()
                        .addToAnnotations("note", note)
                        .endMetadata()
                        .build());
        eventually(
            () ->
                assertThat(informer.getStore().list())
                    .extracting(role -> role.getMetadata().getAnnotations().get("note"))
                    .containsExactly(note));
      }
    }

    assertThat(recorder.writes())
        .extracting(request -> request.verb() + " " + request.status())
        .containsExactly("create 503", "create 201", "patch 200", "patch 200");
    assertThat(recorder.requests()).extracting(ApiRequest::verb).containsOnlyOnce("list", "watch");
  }

  @Test
  void recorderAroundFaults_seesWhatTheCallerSaw() throws Exception {
    var faults = new FaultInjector();
    var recorder = new RequestRecorder();
    faults.on(ApiRequest::isWrite).inject(Fault.lostReply());
    var core = new CoreV1Api(recorder.wrap(faults.wrap(cluster.admin())));
    var create =
        core.createNamespacedServiceAccount(
            cluster.namespace(), new V1ServiceAccount().metadata(new V1ObjectMeta().name("a")));

    assertThatThrownBy(create::execute).hasCauseInstanceOf(IOException.class);
    assertThatThrownBy(create::execute).hasFieldOrPropertyWithValue("code", 409);

    assertThat(recorder.writes()).extracting(RecordedRequest::status).containsExactly(0, 409);
  }

  @Test
  void interceptors_addedLast_run() throws ApiException {
    Interceptor impersonate =
        chain ->
            chain
                .proceed(chain.request().newBuilder().header("Impersonate-User", "nobody").build())
                .newBuilder()
                .header("Seen", "yes")
                .build();
    OkHttpClient http = cluster.admin().getHttpClient();
    for (var builder :
        List.of(
            http.newBuilder().addInterceptor(impersonate),
            http.newBuilder().addNetworkInterceptor(impersonate))) {
      ApiClient client = cluster.admin().setHttpClient(builder.build());
      assertThat(whoIs(client).user()).isEqualTo("nobody");
      assertThat(new Api(cluster, client).get(Api.CLUSTER_ROLES).is(403).headers().get("Seen"))
          .isEqualTo("yes");
    }
  }
}
