package io.github.rbacapply.it.applier;

import static io.github.rbacapply.it.PlainRequests.collection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.access.LeastRights;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.fixtures.Rbac;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Account;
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
import io.github.rbacapply.plan.Planner;
import io.github.rbacapply.record.TemporaryBinding;
import io.kubernetes.client.openapi.ApiClient;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A namespace that an operator with the least rights shares with tenants and with admission. */
abstract class InhabitedTest extends ServerTest {
  /** How the name of an operator's user begins. */
  static final String OPERATOR = "user-operator-";

  private static final String MARKER = "user-marker-";
  private static final String ADMISSION = "/apis/admissionregistration.k8s.io/v1/";
  private static final String BINDINGS =
      "[{apiGroups: [rbac.authorization.k8s.io], apiVersions: [v1], operations: [%s], resources: [rolebindings]}]";

  /** The owners that the informers' callback has named. */
  final Set<Owner> told = ConcurrentHashMap.newKeySet();

  private final Deque<Runnable> cleanups = new ArrayDeque<>();

  @AfterEach
  void leave() {
    cleanups.forEach(Runnable::run);
    deleteTemporaries();
  }

  /** Someone who has one of the default roles in the namespace, and nothing else. */
  final class Tenant {
    private final ApiClient client;

    Tenant(String role) {
      String user = "user-" + UUID.randomUUID();
      InhabitedTest.this.create(grant(user, role, user));
      settle();
      client = cluster.asUser(user);
    }

    void create(RbacObject object) {
      String body = ObjectWriter.write(object, "").toString();
      PlainRequests.send(client, "POST", collection(object.key().kind(), ns), body).json();
    }

    void patch(ObjectKey key, String patch) {
      PlainRequests.send(client, "PATCH", collection(key.kind(), ns) + "/" + key.name(), patch)
          .json();
    }

    void addFinalizer(ObjectKey key) {
      patch(key, "{\"metadata\":{\"finalizers\":[\"tenant.example/hold\"]}}");
      cleanups.push(() -> InhabitedTest.this.patch(key, "{\"metadata\":{\"finalizers\":null}}"));
    }

    void removeLabel(ObjectKey key, String label) {
      patch(key, "{\"metadata\":{\"labels\":{\"%s\":null}}}".formatted(label));
    }
  }

  /** Returns this test's owner, with the least rights that apply each of these in turn. */
  RbacApplier operator(RbacObject... versions) {
    return asOperator(versions).build().ownedBy(owner);
  }

  RbacApplier.Builder asOperator(RbacObject... versions) {
    return as(leastRights(OPERATOR + UUID.randomUUID(), versions)).within(Scope.of(ns));
  }

  /** Returns that operator with informers, which need only the right to watch on top. */
  RbacApplier informedOperator(RbacObject... versions) {
    String user = OPERATOR + UUID.randomUUID();
    ObjectKey watch = ObjectKey.role(ns, user + "-watch");
    create(
        Role.of(
            watch,
            new Rule(
                Set.of("watch"),
                MANAGE_RBAC.apiGroups(),
                MANAGE_RBAC.resources(),
                Set.of(),
                Set.of())),
        Rbac.binding(ns, watch.name(), watch.name(), user));
    ApiClient client = leastRights(user, versions);
    RbacInformers informers = Transport.inform(cluster, client, Scope.of(ns), told::add);
    cleanups.push(informers::close);
    await(informers::isSynced, "the informers");
    return as(client).within(Scope.of(ns)).informers(informers).build().ownedBy(owner);
  }

  private ApiClient leastRights(String user, RbacObject... versions) {
    var latest = new HashMap<ObjectKey, RbacObject>();
    Stream.of(versions).forEach(version -> latest.put(version.key(), version));
    LeastRights rights = LeastRights.toApply(Bundle.of(latest.values()), Scope.of(ns));
    for (RbacObject version : versions) {
      rights = rights.upgradingFrom(Bundle.of(version));
    }
    rights.grantedTo(Subject.user(user), user).objects().forEach(this::create);
    settle();
    return cluster.asUser(user);
  }

  /** Waits until the informers have reported every write so far to an account or a binding. */
  void awaitInformers() {
    for (Kind kind : List.of(Kind.SERVICE_ACCOUNT, Kind.ROLE_BINDING)) {
      String name = MARKER + UUID.randomUUID();
      Owner marker = Owner.of("marker", name);
      create(recorded(kind.isBinding() ? grant(name, "view", "") : Account.of(ns, name), marker));
      await(() -> told.contains(marker), "news of " + name);
    }
  }

  /** Returns {@code object} with the labels and the record that {@code holder} would give it. */
  static RbacObject recorded(RbacObject object, Owner holder) {
    return Planner.plan(Bundle.of(object), List.of(), Policy.defaults().ownedBy(holder))
        .after()
        .get(0);
  }

  /** Returns a binding of a default role to the users in a list with spaces. */
  Binding grant(String name, String clusterRole, String users) {
    return Binding.of(ObjectKey.roleBinding(ns, name), RoleRef.clusterRole(clusterRole))
        .withSubjects(Rbac.users(users));
  }

  static Binding bridgeTo(Binding target, Owner holder) {
    return TemporaryBinding.bridge(
        TemporaryBinding.bridgeKeys(target.key()).get(0), target, "", holder, 1);
  }

  /** Returns a binding of a default role to everyone, whom later tests must not find bound. */
  Binding grantToEveryone(String name, String clusterRole) {
    String path = collection(Kind.ROLE_BINDING, ns) + "/" + name;
    cleanups.push(() -> PlainRequests.send(cluster.admin(), "DELETE", path, null));
    return grant(name, clusterRole, "")
        .withSubjects(List.of(Subject.group("system:authenticated")));
  }

  void assertGrants(Binding expected) {
    assertThat(stored(expected).roleRef()).isEqualTo(expected.roleRef());
    assertThat(stored(expected).subjects()).isEqualTo(expected.subjects());
  }

  /**
   * Admits a new binding in this namespace only if {@code expression} holds, and waits until that
   * denies {@code offender}.
   */
  void enforce(String expression, String message, Binding offender) {
    assumeTrue(
        send("GET", ADMISSION, null).toString().contains("validatingadmissionpolicies"),
        "Admission policies are served from Kubernetes 1.30.");
    register(
        "ValidatingAdmissionPolicy",
        "validatingadmissionpolicies",
        """
        spec:
          matchConstraints: {resourceRules: %s}
          validations: [{expression: "%s", message: "%s"}]
        """
            .formatted(BINDINGS.formatted("CREATE"), expression, message));
    register(
        "ValidatingAdmissionPolicyBinding",
        "validatingadmissionpolicybindings",
        """
        spec:
          policyName: %s
          validationActions: [Deny]
          matchResources: {namespaceSelector: %s}
        """
            .formatted(ns, thisNamespace()));
    awaitDenial(offender, message);
  }

  /** Sends each binding that is written in this namespace through a webhook. */
  @CanIgnoreReturnValue
  Webhook admitThrough(Consumer<Webhook.Review> behaviour) {
    assumeTrue(isBareApiServer(), "Only a local API server can reach a webhook on loopback.");
    var webhook =
        new Webhook(
            review -> {
              if (!review.name().startsWith(MARKER)) {
                behaviour.accept(review);
              }
            });
    cleanups.push(webhook::close);
    register(
        "MutatingWebhookConfiguration",
        "mutatingwebhookconfigurations",
        """
        webhooks:
        - name: guard.example.com
          admissionReviewVersions: [v1]
          sideEffects: None
          clientConfig: %s
          namespaceSelector: %s
          rules: %s
        """
            .formatted(
                webhook.clientConfig(), thisNamespace(), BINDINGS.formatted("CREATE, UPDATE")));
    awaitDenial(grant(Webhook.PROBE, "view", ""), "in force");
    return webhook;
  }

  void awaitDenial(Binding binding, String words) {
    String path = collection(Kind.ROLE_BINDING, ns) + "?dryRun=All";
    String body = ObjectWriter.write(binding, "").toString();
    await(
        () -> PlainRequests.send(cluster.admin(), "POST", path, body).body().contains(words),
        "a denial that says " + words);
  }

  private String thisNamespace() {
    return "{matchLabels: {kubernetes.io/metadata.name: %s}}".formatted(ns);
  }

  private void register(String kind, String resource, String rest) {
    send(
        "POST",
        ADMISSION + resource,
        "apiVersion: admissionregistration.k8s.io/v1\nkind: %s\nmetadata: {name: %s}\n%s"
            .formatted(kind, ns, rest));
    cleanups.push(() -> send("DELETE", ADMISSION + resource + "/" + ns, null));
  }
}
