package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.it.applier.ServerTest.failure;
import static io.github.rbacapply.it.applier.ServerTest.status;
import static io.github.rbacapply.it.applier.ServerTest.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The applier on the mock server that the tests of many operators use. */
@EnableKubernetesMockClient(crud = true, https = false)
class CrudMockTest {
  private static final String NS = "shop";
  private static final Owner OWNER = Owner.of("operator", "one");

  private final List<String> writes = new CopyOnWriteArrayList<>();
  private final List<KubernetesClient> clients = new ArrayList<>();
  KubernetesClient client;

  private RbacApplier applier() {
    var observer =
        new Interceptor() {
          @Override
          public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            if (!request.method().equals("GET")) {
              writes.add(request.method() + " " + request.uri());
            }
          }
        };
    KubernetesClient observed =
        new KubernetesClientBuilder()
            .withConfig(client.getConfiguration())
            .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("writes", observer))
            .build();
    clients.add(observed);
    return RbacApplier.on(Fabric8Client.cluster(observed)).attempts(1).build();
  }

  @AfterEach
  void closeClients() {
    clients.forEach(KubernetesClient::close);
  }

  private static Bundle release(String users, Metadata marks, String... resources) {
    Role wide = Role.of(ObjectKey.clusterRole("app:wide")).withMetadata(marks);
    return Bundle.of(
        Account.of(NS, "app").withMetadata(marks).withImagePullSecrets(List.of(resources)),
        reader(NS, "r", resources).withMetadata(marks),
        binding(NS, "b", "r", users).withMetadata(marks),
        wide.withRules(reader(NS, "any", resources).rules()),
        Binding.of(
            ObjectKey.clusterRoleBinding("app@wide"),
            RoleRef.clusterRole("app:wide"),
            Subject.account(NS, "app")));
  }

  @ParameterizedTest(name = "owned: {0}")
  @ValueSource(booleans = {true, false})
  void createRepeatAndUpdate(boolean owned) {
    RbacApplier applier = owned ? applier().ownedBy(OWNER) : applier();
    Bundle first = release("ann bo", Metadata.NONE.withLabel("old", "x"), "pods", "secrets");
    Bundle second = release("bo cy", Metadata.NONE.withLabel("new", "x"), "pods");

    for (Bundle desired : List.of(first, second)) {
      succeeds(applier.apply(desired));
      assertHolds(desired);
      writes.clear();
      assertThat(succeeds(applier.apply(desired)).written()).isEmpty();
      assertThat(writes).isEmpty();
    }
    assertThat(
            client
                .serviceAccounts()
                .inNamespace(NS)
                .withName("app")
                .get()
                .getMetadata()
                .getLabels())
        .matches(labels -> labels.containsKey("old") != owned, "only an owner drops its label");
  }

  /** The first read finds the object, so neither a 404 nor a list has shown what this server is. */
  @Test
  void updateOfOneObject_replacesItsSubjects() {
    client.resource(Fabric8Models.toModel(reader(NS, "r", "pods", "secrets"))).create();
    succeeds(applier().apply(Bundle.of(reader(NS, "r", "pods"))));
    assertHolds(Bundle.of(reader(NS, "r", "pods")));
    assertThat(writes).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"REPLACE", "RECREATE"})
  void replace_carriesOutNoDryRun(RoleRefChange how) {
    RbacApplier mine = applier().ownedBy(OWNER).withPolicy(policy -> policy.with(how));
    Bundle roles = Bundle.of(reader(NS, "old", "pods"), reader(NS, "new", "pods"));
    Binding next = binding(NS, "b", "new", "ann");
    succeeds(mine.apply(roles.plus(Bundle.of(binding(NS, "b", "old", "ann")))));
    writes.clear();

    Report report = succeeds(mine.apply(roles.plus(Bundle.of(next))));

    assertThat(status(report, next)).isEqualTo(Outcome.Status.REPLACED);
    assertHolds(roles.plus(Bundle.of(next)));
    assertThat(writes).hasSize(how == RoleRefChange.REPLACE ? 4 : 2);
  }

  @Test
  void pruneAndDeleteAll_leaveWhatIsNotOurs() {
    Bundle theirs = Bundle.of(reader(NS, "theirs", "pods"), Account.of("other", "app"));
    succeeds(applier().ownedBy(Owner.of("operator", "two")).apply(theirs));
    RbacApplier mine = applier().ownedBy(OWNER);
    succeeds(mine.apply(release("ann", Metadata.NONE, "pods")));

    Bundle less = Bundle.of(reader(NS, "r", "pods"));
    succeeds(mine.apply(less));
    assertHolds(less.plus(theirs));

    succeeds(mine.deleteAll());
    assertHolds(theirs);
  }

  @Test
  void manyObjects_areFoundByList() {
    Bundle many = Bundle.of(IntStream.range(0, 30).mapToObj(i -> Account.of(NS, "a" + i)).toList());
    assertThat(succeeds(applier().apply(many)).written()).hasSize(30);
    assertThat(succeeds(applier().apply(many)).written()).isEmpty();
  }

  @Test
  void informers_sayThatTheyFail_andTheApplierReadsInstead() {
    Bundle desired = Bundle.of(Account.of(NS, "app"));
    Cluster mock = Fabric8Client.cluster(client);
    try (var informers =
        RbacInformers.on(mock).within(Scope.of(NS)).ofManager(OWNER.manager()).start(any -> {})) {
      RbacApplier mine = RbacApplier.on(mock).informers(informers).build().ownedBy(OWNER);
      ServerTest.await(() -> informers.failure().isPresent(), "the failure");
      succeeds(mine.apply(desired));
      client.serviceAccounts().inNamespace(NS).withName("app").delete();

      assertThat(succeeds(mine.apply(desired)).written()).hasSize(1);
      assertHolds(desired);
      succeeds(mine.deleteAll());
      assertHolds(Bundle.of());
    }
  }

  @Test
  void bindingHeldByAFinalizer_isEmptiedAndNotReportedGone() {
    Binding held = binding(NS, "b", "r", "ann");
    RbacApplier mine = applier().ownedBy(OWNER);
    succeeds(mine.apply(Bundle.of(held)));
    var stored = client.rbac().roleBindings().inNamespace(NS).withName("b");
    var model = stored.get();
    model.addFinalizer("example.com/hold");
    client.resource(model).update();

    assertThat(failure(mine.deleteAll(), held).reason()).isEqualTo(Reason.TERMINATING);
    assertThat(stored.get().getSubjects()).isEmpty();
  }

  /** Asserts that the mock has just these objects, whatever their metadata. */
  private void assertHolds(Bundle desired) {
    List<HasMetadata> models = new ArrayList<>();
    models.addAll(client.serviceAccounts().inAnyNamespace().list().getItems());
    models.addAll(client.rbac().roles().inAnyNamespace().list().getItems());
    models.addAll(client.rbac().roleBindings().inAnyNamespace().list().getItems());
    models.addAll(client.rbac().clusterRoles().list().getItems());
    models.addAll(client.rbac().clusterRoleBindings().list().getItems());
    List<RbacObject> found = models.stream().map(m -> Fabric8Models.toStored(m).object()).toList();
    Laws.assertReached(desired, found);
    assertThat(found).hasSameSizeAs(desired.objects());
  }
}
