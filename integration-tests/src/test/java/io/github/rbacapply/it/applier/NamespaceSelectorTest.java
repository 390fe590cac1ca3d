package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.it.PlainRequests.collection;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.LeastRights;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.rewrite.Copy;
import io.github.rbacapply.testkit.Fault;
import io.kubernetes.client.openapi.ApiClient;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An operator with the least rights grants in the namespaces that have a label. */
class NamespaceSelectorTest extends InformedTest {
  private static final String NAMESPACES = "/api/v1/namespaces";

  private Selector selector;
  private ApiClient operator;

  @BeforeEach
  void install() {
    selector = Selector.of("team", ns);
    String user = "user-" + ns;
    succeeds(
        admin()
            .apply(
                LeastRights.toApply(grants(Set.of(ns)), Scope.all())
                    .withInformers()
                    .withNamespaceSelector()
                    .grantedTo(Subject.user(user), user)));
    operator = cluster.asUser(user);
    await(
        () ->
            cluster.allows(
                Identity.ofUser(user), AccessRequest.to("watch").onResource("", "namespaces")),
        "the operator's rights");
    restart();
  }

  @Test
  @DependsOnTransport
  void grantFollowsTheLabel_toTheLastNamespace() {
    String other = cluster.newNamespace();
    awaitSilence(this::reconcile);
    label(ns, true);
    label(other, true);
    await(() -> told.contains(owner), "news of the labels");
    assertThat(mine.planInNamespaces(selector, this::grants).changes()).hasSize(4);
    awaitSilence(this::reconcile);
    assertThat(granting()).containsExactlyInAnyOrder(ns, other);

    label(other, false);
    await(() -> told.contains(owner), "news of the label");
    awaitSilence(this::reconcile);
    assertThat(granting()).containsExactly(ns);

    label(ns, false);
    await(() -> told.contains(owner), "news of the label");
    assertThat(reconcile().condition().reason()).isEqualTo("Converged");
    assertThat(granting()).isEmpty();
  }

  @Test
  void namespaceThatGoesDuringTheCall_isNoFailure() {
    String doomed = cluster.newNamespace();
    label(ns, true);
    label(doomed, true);
    informers.close();
    var deleted = new AtomicBoolean();
    recorder.afterEach(
        request -> {
          if (request.resource().equals("namespaces") && !deleted.getAndSet(true)) {
            send("DELETE", NAMESPACES + "/" + doomed, null);
            await(
                () ->
                    PlainRequests.send(
                                cluster.admin(),
                                "POST",
                                collection(Kind.SERVICE_ACCOUNT, doomed) + "?dryRun=All",
                                "{\"metadata\":{\"name\":\"probe\"}}")
                            .status()
                        >= 400,
                "admission to notice");
          }
        });
    assertThat(succeeds(reconcile()).written())
        .extracting(outcome -> outcome.key().namespace())
        .containsExactly(ns, ns);
  }

  @Test
  @DependsOnTransport
  void failedList_prunesNothing() {
    label(ns, true);
    // Until the informer has seen the label, a call is silent too.
    await(() -> succeeds(reconcile()).outcomes().size() == 2, "the grant");
    awaitSilence(this::reconcile);
    informers.close();
    faults
        .on(request -> request.resource().equals("namespaces"))
        .always()
        .inject(Fault.serverError(503));
    mine = as(operator).informers(informers).attempts(1).build().ownedBy(owner);

    assertThat(reconcile().searchFailures())
        .singleElement()
        .asString()
        .contains("Namespaces could not be listed");
    assertThat(mine.planInNamespaces(selector, this::grants).isConverged()).isFalse();
    assertThat(granting()).containsExactly(ns);
  }

  @Test
  @DependsOnTransport
  void staleNamespaces_neitherPruneNorGrant() {
    String other = cluster.newNamespace();
    label(other, true);
    await(() -> succeeds(reconcile()).outcomes().size() == 2, "the grant");
    awaitSilence(this::reconcile);
    gate.freeze();
    label(other, false);
    label(ns, true);
    succeeds(admin().ownedBy(owner).applyInNamespaces(selector, this::grants));

    // The cache still shows the other namespace, and any work sends the call to the server.
    succeeds(mine.applyInNamespaces(selector, namespaces -> grants(namespaces, "ann bo")));
    assertThat(granting()).containsExactly(ns);
  }

  @Test
  void twoHundredNamespaces_changeAtRandomWhileTheOperatorRestarts() throws Exception {
    List<String> namespaces = Stream.generate(cluster::newNamespace).limit(200).toList();
    var matching = new HashSet<String>();
    var deleted = new HashSet<String>();
    var random = new Random(15);
    for (int life = 0; life < 4; life++) {
      Thread reconciler = new Thread(this::reconcileOnEvents);
      reconciler.start();
      for (int step = 0; step < 150; step++) {
        if (step == 100 && life < 3) {
          reconciler.interrupt();
          reconciler.join();
          informers.close();
        }
        String namespace = namespaces.get(random.nextInt(namespaces.size()));
        int choice = random.nextInt(10);
        if (deleted.contains(namespace)) {
          continue;
        }
        matching.remove(namespace);
        if (choice == 0) {
          deleted.add(namespace);
          send("DELETE", NAMESPACES + "/" + namespace, null);
        } else {
          label(namespace, choice > 3);
          if (choice > 3) {
            matching.add(namespace);
          }
        }
      }
      if (life < 3) {
        restart();
      } else {
        await(() -> granting().equals(matching), "exactly the matching namespaces to grant");
        reconciler.interrupt();
        reconciler.join();
      }
    }
    assertThat(matching).hasSizeGreaterThan(50);
    assertThat(deleted).hasSizeGreaterThan(20);
    awaitSilence(this::reconcile);
    settle();
    for (String namespace : namespaces) {
      assertThat(
              cluster.allows(
                  Identity.ofUser("ann"),
                  AccessRequest.to("get").onResource("", "pods").in(namespace)))
          .as(namespace)
          .isEqualTo(matching.contains(namespace));
    }
  }

  /** Reconciles once, as an operator does when it starts, and then only when it is told to. */
  private void reconcileOnEvents() {
    try {
      while (true) {
        told.clear();
        if (reconcile().isSuccess() || Thread.currentThread().isInterrupted()) {
          told.take();
        }
      }
    } catch (InterruptedException expected) {
      // The operator has been stopped.
    }
  }

  private void restart() {
    start(operator, Scope.all());
    informers.watchNamespaces();
  }

  private Report reconcile() {
    return mine.applyInNamespaces(selector, this::grants);
  }

  private Bundle grants(Set<String> namespaces) {
    return grants(namespaces, "ann");
  }

  private Bundle grants(Set<String> namespaces, String users) {
    Binding template = binding("template", ns, ns, users);
    return Copy.of(template.key(), namespaces)
        .withoutOriginal()
        .applyTo(Bundle.of(reader("template", ns, "pods"), template))
        .bundle();
  }

  private void label(String namespace, boolean matches) {
    send(
        "PATCH",
        NAMESPACES + "/" + namespace,
        "{\"metadata\":{\"labels\":{\"team\":%s}}}".formatted(matches ? '"' + ns + '"' : "null"));
  }

  private Set<String> granting() {
    String path =
        "/apis/rbac.authorization.k8s.io/v1/rolebindings?fieldSelector=metadata.name%3D" + ns;
    return Json.objects(send("GET", path, null), "items").stream()
        .map(item -> ObjectReader.read(Kind.ROLE_BINDING, item).key().namespace())
        .collect(toSet());
  }
}
