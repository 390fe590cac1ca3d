package io.github.rbacapply.it.access;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.AccessChange;
import io.github.rbacapply.access.AccessDiff;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Checks;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.rewrite.Narrow;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.RealCluster;
import io.kubernetes.client.openapi.ApiClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is said offline holds for real calls, once the applier and the control plane have acted. */
@RealCluster(controllers = Controller.AGGREGATION)
class RealCallAgreementTest extends RealCallsTest {
  private static final Logger LOG = LoggerFactory.getLogger(RealCallAgreementTest.class);
  private static final long SEED = Long.getLong("rbacapply.seed", 1);
  private static final int STEPS = Integer.getInteger("rbacapply.steps", 12);

  private List<String> namespaces;
  private List<RealCall.Resource> resources;
  private List<RealCall> calls;
  private ResourceCatalog catalog;

  @BeforeEach
  void defineResources() {
    applier = applier.ownedBy(Owner.of("agreement", ns));
    namespaces = List.of(ns, cluster.newNamespace());
    String group = ns + ".example.com";
    server.define(group, "Widget", "Cluster");
    server.define(group, "Gadget", "Namespaced");
    catalog = ResourceCatalog.builtIn().plus(server.discover());
    resources =
        List.of(
            new RealCall.Resource("", "configmaps", false),
            new RealCall.Resource("apps", "deployments", false),
            new RealCall.Resource("apps", "deployments/status", false),
            new RealCall.Resource(group, "gadgets", false),
            new RealCall.Resource("", "nodes", true),
            new RealCall.Resource("", "nodes/status", true),
            new RealCall.Resource("", "namespaces", true),
            new RealCall.Resource(group, "widgets", true));
    calls = RealCall.all(resources, namespaces);
  }

  private Set<RealCall> working(ApiClient client) {
    return calls.parallelStream().filter(call -> call.worksFor(client)).collect(toSet());
  }

  /**
   * The controller writes from its cache with no precondition, so it can overwrite a role that has
   * just ceased to be aggregated. Only such a role may need a second apply.
   */
  private void applyAndWait(Bundle bundle) {
    List<ObjectKey> turnedOff =
        apply(bundle).outcomes().stream()
            .map(Outcome::change)
            .filter(change -> isAggregated(change.before()) && !isAggregated(change.after()))
            .map(Change::key)
            .toList();
    server.awaitAggregation();
    List<ObjectKey> overwritten =
        applier.plan(bundle).changes().stream()
            .filter(change -> change.action() != Action.NONE)
            .map(Change::key)
            .toList();
    assertThat(turnedOff).containsAll(overwritten);
    if (!overwritten.isEmpty()) {
      LOG.info("The controller overwrote {}", overwritten);
      applyAndWait(bundle);
    }
  }

  private static boolean isAggregated(Optional<RbacObject> object) {
    return object.orElse(null) instanceof Role role && role.isAggregated();
  }

  @Test
  void afterAnApply_theServerAgreesWithTheAuthorizerAndThePlan() {
    Subject ann = Subject.user(ns + "-ann");
    Map<Subject, ApiClient> clients =
        Map.of(agent, cluster.asAccount(ns, "agent"), ann, cluster.asUser(ann.name()));
    List<Subject> subjects =
        List.of(
            agent,
            ann,
            ann,
            Subject.user(who.user()),
            Subject.group("system:serviceaccounts:" + ns));
    var random = new RandomInstall(SEED, namespaces, resources, subjects);
    var worked = new HashMap<>(Maps.transformValues(clients, this::working));
    int allowed = 0;
    int changed = 0;
    for (int step = 0; step < STEPS; step++) {
      Bundle bundle = withoutDanglingBindings(random.next());
      Plan plan = applier.plan(bundle);
      AccessDiff diff = AccessDiff.between(plan.before(), plan.after(), catalog);
      applyAndWait(bundle);
      List<Authorizer> authorizers =
          List.of(Authorizer.of(bundle.objects()), Authorizer.ofStored(server.rolesAndBindings()));
      for (Subject subject : List.of(agent, ann)) {
        String where =
            "seed %d, step %d, %s, after\n%s\n%s".formatted(SEED, step, subject, plan, diff);
        Identity identity = Identity.of(subject);
        Set<RealCall> before = worked.get(subject);
        Set<RealCall> after = working(clients.get(subject));
        for (Authorizer authorizer : authorizers) {
          assertThat(calls)
              .as("%s", where)
              .filteredOn(
                  call ->
                      authorizer.knowing(catalog).allows(identity, call.question())
                          != after.contains(call))
              .isEmpty();
        }
        assertTrueOf(diff.gained(), subject, before, after, "gains in " + where);
        assertTrueOf(diff.lost(), subject, after, before, "losses in " + where);
        allowed += after.size();
        changed += Sets.symmetricDifference(before, after).size();
        worked.put(subject, after);
      }
    }
    int asked = 2 * STEPS * calls.size();
    LOG.info("Agreed on {} real calls: {} allowed, {} gained or lost", asked, allowed, changed);
    assertThat(allowed).isBetween(asked / 10, asked * 7 / 10);
    assertThat(changed).isGreaterThan(asked / 20);
  }

  private static Bundle withoutDanglingBindings(Bundle bundle) {
    return Bundle.of(
        bundle.objects().stream()
            .filter(
                each ->
                    !(each instanceof Binding binding)
                        || bundle.find(binding.roleKey()).isPresent())
            .toList());
  }

  /** Each call that works only on one side is claimed, and each claim spelled out in full is so. */
  private void assertTrueOf(
      List<AccessChange> claims,
      Subject subject,
      Set<RealCall> without,
      Set<RealCall> with,
      String what) {
    Identity identity = Identity.of(subject);
    assertThat(Sets.difference(with, without))
        .as("unclaimed %s", what)
        .allMatch(
            call ->
                claims.stream()
                    .anyMatch(
                        claim ->
                            identity.matches(claim.subject()) && covers(claim, identity, call)));
    assertThat(calls)
        .as("false %s", what)
        .filteredOn(
            call ->
                claims.stream()
                    .anyMatch(claim -> claim.subject().equals(subject) && spellsOut(claim, call)))
        .allMatch(call -> with.contains(call) && !without.contains(call));
  }

  private boolean covers(AccessChange claim, Identity identity, RealCall call) {
    Binding binding =
        Binding.of(
            claim
                .namespace()
                .map(each -> ObjectKey.roleBinding(each, "b"))
                .orElse(ObjectKey.clusterRoleBinding("b")),
            RoleRef.clusterRole(ns),
            claim.subject());
    AccessRequest sent = call.question().asSent(catalog);
    return !claim.exceptIn().contains(sent.namespace())
        && Authorizer.of(List.of(role().withRules(claim.rules()), binding)).allows(identity, sent);
  }

  /** A wildcard, like a rule for every name or namespace, is given whole if it changes in part. */
  private boolean spellsOut(AccessChange claim, RealCall call) {
    AccessRequest sent = call.question().asSent(catalog);
    return claim.namespace().orElse("").equals(sent.namespace())
        && claim.rules().stream()
            .filter(rule -> rule.verbs().contains(sent.verb()))
            .anyMatch(
                rule ->
                    rule.nonResourceUrls().contains(sent.url())
                        || (rule.apiGroups().contains(sent.apiGroup())
                            && rule.resources().contains(sent.resource())
                            && (sent.name().isEmpty()
                                ? rule.resourceNames().isEmpty()
                                : rule.resourceNames().contains(sent.name()))));
  }

  @Test
  void afterNarrowing_callsInTheNamespaceAndOnClusterScopedResourcesStillWork_andNoOthers() {
    var random = new RandomInstall(SEED, namespaces, resources, List.of(agent));
    ApiClient client = cluster.asAccount(ns, "agent");
    Narrow narrow = Narrow.of(ns, List.of(ns)).knowing(catalog);
    int kept = 0;
    int ended = 0;
    int withNoMode = 0;
    for (int step = 0; step < STEPS; ) {
      Bundle wide = random.wide(agent);
      if (Authorizer.of(wide.objects()).rulesOf(who, "").isEmpty()) {
        continue;
      }
      applyAndWait(wide);
      Set<RealCall> before = working(client);
      Bundle narrowed;
      try {
        narrowed = narrow.applyTo(wide).bundle();
        withNoMode++;
      } catch (InvalidInputException refusal) {
        assertThat(refusal.problems()).singleElement().asString().contains("a wildcard may match");
        narrowed = narrow.with(Narrow.Mode.EXPAND_WILDCARDS).applyTo(wide).bundle();
      }
      applyAndWait(narrowed);
      Set<RealCall> expected =
          Sets.filter(
              before, call -> call.isClusterScoped() || call.question().namespace().equals(ns));
      assertThat(working(client))
          .as("seed %d, step %d:\n%s", SEED, step, Manifests.toYaml(narrowed))
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(Checks.run(narrowed, catalog))
          .noneMatch(each -> each.severity() == Finding.Severity.ERROR);
      kept += expected.size();
      ended += before.size() - expected.size();
      step++;
    }
    LOG.info(
        "Narrowed {} bundles, {} with no mode: {} calls kept, {} ended",
        STEPS,
        withNoMode,
        kept,
        ended);
    assertThat(withNoMode).isGreaterThan(STEPS / 2);
    assertThat(List.of(kept, ended)).allMatch(count -> count > STEPS);
  }
}
