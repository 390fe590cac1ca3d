package io.github.rbacapply.model;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Validator.Violation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A desired state: valid objects with distinct keys, in key order.
 *
 * <p>Namespaces may still be missing; {@link #withDefaultNamespace} fills them in.
 *
 * <pre>{@code
 * Account agent = Account.of("ops", "agent");
 * ObjectKey key = ObjectKey.roleBinding("ops", "agent");
 * Bundle bundle = Bundle.of(agent, Binding.of(key, RoleRef.clusterRole("view"), agent.asSubject()));
 * }</pre>
 */
public final class Bundle {
  private final ImmutableMap<ObjectKey, RbacObject> objects;

  private Bundle(ImmutableMap<ObjectKey, RbacObject> objects) {
    this.objects = objects;
  }

  /**
   * Returns a bundle of these objects. An object given twice with equal content counts once.
   *
   * @throws InvalidInputException if an object is invalid, or two that differ share a key
   */
  public static Bundle of(Collection<? extends RbacObject> objects) {
    var byKey = new TreeMap<ObjectKey, RbacObject>();

    var problems = new ArrayList<String>();
    for (RbacObject object : objects) {
      for (Violation violation : Validator.violations(object)) {

        problems.add(object.key() + ": " + violation.problem());
      }
      RbacObject earlier = byKey.putIfAbsent(object.key(), object);
      if (earlier != null && !earlier.equals(object)) {
        problems.add(
            object.key() + ": defined twice with different content. Remove or rename one.");
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidInputException(problems);
    }
    return new Bundle(ImmutableMap.copyOf(byKey));
  }

  /** Returns a bundle of these objects, as {@link #of(Collection)} does. */
  public static Bundle of(RbacObject... objects) {
    return of(List.of(objects));
  }

  /** Returns the objects in key order. */
  public List<RbacObject> objects() {
    return objects.values().asList();
  }

  /** Returns the objects of one type, such as {@code Binding.class}, in key order. */
  public <T extends RbacObject> List<T> objects(Class<T> type) {
    return objects().stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Returns the object with this key. */
  public Optional<RbacObject> find(ObjectKey key) {
    return Optional.ofNullable(objects.get(key));
  }

  /** Returns whether the bundle has no object. */
  public boolean isEmpty() {
    return objects.isEmpty();
  }

  /**
   * Returns the objects of both bundles.
   *
   * @throws InvalidInputException if two objects that differ share a key
   */
  public Bundle plus(Bundle other) {
    return of(ImmutableList.copyOf(Iterables.concat(objects(), other.objects())));
  }

  /**
   * Returns this bundle with {@code namespace} given to each namespaced object that names none, and
   * to each account that a ClusterRoleBinding names without one.
   *
   * @throws InvalidInputException if that is no namespace's name, or two objects that differ then
   *     share a key
   */
  public Bundle withDefaultNamespace(String namespace) {
    Validator.requireNamespace(namespace);
    return Iterables.any(objects(), Bundle::lacksAnyNamespace)
        ? of(Lists.transform(objects(), object -> withDefault(object, namespace)))
        : this;
  }

  /**
   * Returns this bundle, having checked that no namespace is missing.
   *
   * @throws InvalidInputException naming each object and subject that lacks one
   */
  @CanIgnoreReturnValue
  @Internal
  public Bundle requireNamespaces() {
    var problems = new ArrayList<String>();
    String fix =
        " has no namespace. Give it one, or set a default with Bundle.withDefaultNamespace.";
    for (RbacObject object : objects()) {
      if (lacksNamespace(object.key())) {
        problems.add(object.key() + fix);
      } else if (object instanceof Binding binding) {
        for (Subject subject : binding.subjects()) {
          if (subject.lacksNamespace()) {
            problems.add(object.key() + ": subject " + subject + fix);
          }
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidInputException(problems);
    }
    return this;
  }

  private static boolean lacksNamespace(ObjectKey key) {
    return key.kind().isNamespaced() && key.namespace().isEmpty();
  }

  private static boolean lacksAnyNamespace(RbacObject object) {
    return lacksNamespace(object.key())
        || (object instanceof Binding binding
            && Iterables.any(binding.subjects(), Subject::lacksNamespace));
  }

  private static RbacObject withDefault(RbacObject object, String namespace) {
    ObjectKey key = object.key();
    if (lacksNamespace(key)) {
      return object.withKey(new ObjectKey(key.kind(), namespace, key.name()));
    }
    if (object instanceof Binding binding) {
      return binding.withSubjects(
          binding.subjects().stream()
              .map(subject -> subject.withDefaultNamespace(namespace))
              .toList());
    }
    return object;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bundle bundle && objects().equals(bundle.objects());
  }

  @Override
  public int hashCode() {
    return objects.hashCode();
  }

  @Override
  public String toString() {
    return "Bundle" + objects.keySet();
  }
}
