package io.github.rbacapply.testkit.conformance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.state.ClusterRbac;
import io.github.rbacapply.internal.testkit.state.Grants;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.RequestRecorder;
import io.kubernetes.client.openapi.ApiClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a reconciler has done to a cluster. It answers only for the objects that it wrote, since the
 * control plane and other tests change the rest at any time.
 */
final class Footprint {
  private final ApiClient admin;
  private final RequestRecorder recorder = new RequestRecorder();
  private @Nullable Map<ObjectKey, RbacObject> atFirst;

  /** The name is empty if the request does not show it, and then stands for any name. */
  private record Target(String resource, String namespace, String name) {
    static Target of(ApiRequest write) {
      return new Target(
          write.resource(),
          write.namespace(),
          write.name().isEmpty()
              ? JsonTree.string(JsonTree.parseOrEmpty(write.body()), "metadata", "name")
              : write.name());
    }
  }

  Footprint(ApiClient admin) {
    this.admin = admin;
  }

  /**
   * Returns the client to give to the reconciler. What exists at the first call is not its work.
   */
  ApiClient track(ApiClient client) {
    if (atFirst == null) {
      atFirst = new HashMap<>();
      for (Stored stored : ClusterRbac.readWithAccounts(admin)) {
        atFirst.put(stored.key(), stored.object());
      }
    }
    return recorder.wrap(client);
  }

  /** Returns the objects that the reconciler made and has not deleted. */
  List<RbacObject> objects() {
    Predicate<ObjectKey> written = written();
    return ClusterRbac.readWithAccounts(admin).stream()
        .filter(stored -> !stored.isTerminating() && written.test(stored.key()))
        .filter(stored -> !requireNonNull(atFirst).containsKey(stored.key()))
        .map(Stored::object)
        .toList();
  }

  /** Returns all that anyone is granted through the reconciler's work and by none of the states. */
  Set<String> excessOver(List<List<RbacObject>> states) {
    List<RbacObject> now = ClusterRbac.read(admin).stream().map(Stored::object).toList();
    Predicate<ObjectKey> written = written();
    List<RbacObject> untouched =
        Stream.concat(
                now.stream().filter(object -> !written.test(object.key())),
                requireNonNull(atFirst).values().stream()
                    .filter(object -> written.test(object.key())))
            .toList();
    return new Grants(now)
        .excessOver(
            states.stream()
                .map(
                    state -> new Grants(Stream.concat(untouched.stream(), state.stream()).toList()))
                .toList());
  }

  private Predicate<ObjectKey> written() {
    Set<Target> targets =
        recorder.writes().stream()
            .filter(write -> !write.verb().startsWith("delete"))
            .map(Target::of)
            .collect(toSet());
    return key ->
        Stream.of(key.name(), "")
            .anyMatch(
                name -> targets.contains(new Target(key.kind().resource(), key.namespace(), name)));
  }
}
