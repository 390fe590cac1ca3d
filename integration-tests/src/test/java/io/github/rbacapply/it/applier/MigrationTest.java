package io.github.rbacapply.it.applier;

import static io.github.rbacapply.it.PlainRequests.collection;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRequests;

import com.google.gson.JsonObject;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.LeastRights;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.kubernetes.client.openapi.ApiClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** What the tests of an operator that moves onto the library share. That operator is no admin. */
abstract class MigrationTest extends ServerTest {
  /** Returns a new user with the least rights for these objects. */
  ApiClient userFor(Bundle objects, Scope scope) {
    return user(objects, scope, List.of());
  }

  /** Returns such a user who may also watch the kinds of the scope, as informers need. */
  ApiClient watcherFor(Bundle objects, Scope scope) {
    return user(
        objects,
        scope,
        scope.kinds().stream()
            .map(kind -> Rule.onResource(kind.apiGroup(), kind.resource(), "watch"))
            .toList());
  }

  private ApiClient user(Bundle objects, Scope scope, List<Rule> more) {
    String user = "user-" + UUID.randomUUID();
    Bundle rights = LeastRights.toApply(objects, scope).grantedTo(Subject.user(user), user);
    for (Role role : rights.objects(Role.class)) {
      create(role.withRules(Stream.concat(role.rules().stream(), more.stream()).toList()));
    }
    rights.objects(Binding.class).forEach(this::create);
    settle();
    if (rights.find(ObjectKey.clusterRole(user)).isPresent()) {
      Kind kind =
          scope.kinds().contains(Kind.CLUSTER_ROLE) ? Kind.CLUSTER_ROLE : Kind.SERVICE_ACCOUNT;
      var list = AccessRequest.to("list").onResource(kind.apiGroup(), kind.resource());
      await(() -> cluster.allows(Identity.ofUser(user), list), "the cluster-wide rights");
    }
    return cluster.asUser(user);
  }

  RbacApplier operator(Bundle objects, Scope scope) {
    return as(userFor(objects, scope)).within(scope).build().ownedBy(owner);
  }

  RbacApplier operator(RbacObject... objects) {
    return operator(Bundle.of(objects), Scope.of(ns));
  }

  static RbacApplier takingOver(RbacApplier applier) {
    return applier.withPolicy(policy -> policy.with(Adoption.TAKE_OVER));
  }

  void assertSilent(RbacApplier applier, Bundle desired) {
    assertThatRequests(recorder).wereNeverForbidden();
    assertIdempotent(applier, desired);
  }

  /** Returns the UIDs of those of these objects that exist. */
  Map<ObjectKey, String> uids(Bundle objects) {
    var uids = new TreeMap<ObjectKey, String>();
    for (RbacObject object : objects.objects()) {
      rawMetadata(object).ifPresent(found -> uids.put(object.key(), Json.string(found, "uid")));
    }
    return uids;
  }

  Optional<JsonObject> rawMetadata(RbacObject object) {
    ObjectKey key = object.key();
    String path = collection(key.kind(), key.namespace()) + "/" + key.name();
    return Optional.of(PlainRequests.send(cluster.admin(), "GET", path, null))
        .filter(reply -> reply.status() != 404)
        .map(reply -> Json.object(reply.json(), "metadata"));
  }

  RbacObject current(RbacObject object) {
    return find(object.key()).orElseThrow().object();
  }

  /**
   * Creates a ConfigMap that stands for a custom resource, and returns its controller reference.
   */
  OwnerReference resource(String name) {
    JsonObject made = send("POST", configMaps(), "{\"metadata\":{\"name\":\"" + name + "\"}}");
    return OwnerReference.toController(
        "v1", "ConfigMap", name, Json.string(Json.object(made, "metadata"), "uid"));
  }

  String configMaps() {
    return "/api/v1/namespaces/" + ns + "/configmaps";
  }

  static Metadata referringTo(OwnerReference reference) {
    return new Metadata(Map.of(), Map.of(), Set.of(reference));
  }

  /** Waits until the garbage collector has deleted an orphan that is younger than all else. */
  void collectGarbage() {
    Account orphan =
        Account.of(ns, "orphan")
            .withMetadata(
                referringTo(
                    OwnerReference.toController(
                        "v1", "ConfigMap", "gone", UUID.randomUUID().toString())));
    create(orphan);
    await(() -> rawMetadata(orphan).isEmpty(), "the garbage collector");
  }
}
