package io.github.rbacapply.testkit.conformance;

import com.google.common.collect.ImmutableSet;
import io.github.rbacapply.client.OfficialModels;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The part of an {@link Assignment} that a case chooses. */
record Order(
    List<RbacObject> objects,
    boolean deleted,
    Scope scope,
    Map<String, String> overrides,
    Set<String> watched,
    Consumer<KubernetesObject> spelling) {
  static Order of(RbacObject... objects) {
    return new Order(List.of(objects), false, Scope.all(), Map.of(), Set.of(), model -> {});
  }

  Order plus(Order other) {
    return with(Stream.concat(objects.stream(), other.objects.stream()).toList());
  }

  /** Returns this order with a label and an annotation on every object. */
  Order marked(String key, String value) {
    Metadata marks = Metadata.NONE.withLabel(key, value).withAnnotation(key, value);
    return with(objects.stream().<RbacObject>map(object -> object.withMetadata(marks)).toList());
  }

  private Order with(List<RbacObject> others) {
    return new Order(others, deleted, scope, overrides, watched, spelling);
  }

  Order deletion() {
    return new Order(objects, true, scope, overrides, watched, spelling);
  }

  Order within(Scope narrower) {
    return new Order(objects, deleted, narrower, overrides, watched, spelling);
  }

  Order overriding(String from, String to) {
    return new Order(objects, deleted, scope, Map.of(from, to), watched, spelling);
  }

  Order watching(String... namespaces) {
    return new Order(objects, deleted, scope, overrides, ImmutableSet.copyOf(namespaces), spelling);
  }

  /** Returns this order with the subjects of each RoleBinding written differently. */
  Order spellingSubjects(Consumer<List<RbacV1Subject>> respell) {
    return new Order(
        objects,
        deleted,
        scope,
        overrides,
        watched,
        model -> {
          if (model instanceof V1RoleBinding binding) {
            respell.accept(binding.getSubjects());
          }
        });
  }

  List<KubernetesObject> models() {
    List<KubernetesObject> models = objects.stream().map(OfficialModels::toModel).toList();
    models.forEach(spelling);
    return models;
  }
}
