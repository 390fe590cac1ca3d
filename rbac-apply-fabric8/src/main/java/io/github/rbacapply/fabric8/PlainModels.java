package io.github.rbacapply.fabric8;

import static com.google.common.base.Strings.isNullOrEmpty;
import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.github.rbacapply.json.Schema;
import io.github.rbacapply.json.Struct;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Converts the commonest desired models without the detour through JSON, which costs more than all
 * the rest of a converged reconcile. Anything unusual or wrong is left to that route, so that the
 * rules and the messages stand in one place.
 */
final class PlainModels {
  /** A later client may model a field that this class would drop, and that may limit a grant. */
  private static final boolean MODELS_ARE_KNOWN =
      knows(ServiceAccount.class, Schema.of(Kind.SERVICE_ACCOUNT))
          && knows(io.fabric8.kubernetes.api.model.rbac.Role.class, Schema.of(Kind.ROLE))
          && knows(ClusterRole.class, Schema.of(Kind.CLUSTER_ROLE))
          && knows(RoleBinding.class, Schema.of(Kind.ROLE_BINDING))
          && knows(ClusterRoleBinding.class, Schema.of(Kind.CLUSTER_ROLE_BINDING))
          && knows(ObjectMeta.class, Schema.METADATA)
          && knows(PolicyRule.class, structOf(Kind.ROLE, "rules"))
          && knows(
              io.fabric8.kubernetes.api.model.rbac.RoleRef.class,
              structOf(Kind.ROLE_BINDING, "roleRef"))
          && knows(
              io.fabric8.kubernetes.api.model.rbac.Subject.class,
              structOf(Kind.ROLE_BINDING, "subjects"));

  private boolean plain = MODELS_ARE_KNOWN;

  private PlainModels() {}

  /** Returns the object, or null if the model is not plain. */
  static @Nullable RbacObject convert(HasMetadata model) {
    var conversion = new PlainModels();
    RbacObject object = model.getMetadata() == null ? null : conversion.object(model);
    return conversion.plain ? object : null;
  }

  private @Nullable RbacObject object(HasMetadata model) {
    ObjectMeta meta = model.getMetadata();
    requireNone(meta.getAdditionalProperties());
    requireNone(meta.getOwnerReferences());
    requireNone(meta.getFinalizers());
    var metadata =
        new Metadata(textMap(meta.getLabels()), textMap(meta.getAnnotations()), Set.of());
    Function<Kind, ObjectKey> key =
        kind -> new ObjectKey(kind, nullToEmpty(meta.getNamespace()), nullToEmpty(meta.getName()));
    Class<?> type = model.getClass(); // A subclass may have more fields.
    if (type == ServiceAccount.class && model instanceof ServiceAccount account) {
      requireNone(account.getAdditionalProperties());
      requireNone(account.getSecrets());
      requireNone(account.getImagePullSecrets());
      Boolean automount = account.getAutomountServiceAccountToken();
      return new Account(key.apply(Kind.SERVICE_ACCOUNT), metadata, automount, Set.of(), Set.of());
    } else if (type == io.fabric8.kubernetes.api.model.rbac.Role.class
        && model instanceof io.fabric8.kubernetes.api.model.rbac.Role role) {
      requireNone(role.getAdditionalProperties());
      return new Role(key.apply(Kind.ROLE), metadata, each(role.getRules(), this::rule), Set.of());
    } else if (type == ClusterRole.class && model instanceof ClusterRole role) {
      requireNone(role.getAdditionalProperties());
      plain &= role.getAggregationRule() == null;
      return new Role(
          key.apply(Kind.CLUSTER_ROLE), metadata, each(role.getRules(), this::rule), Set.of());
    } else if (type == RoleBinding.class && model instanceof RoleBinding binding) {
      requireNone(binding.getAdditionalProperties());
      return binding(
          key.apply(Kind.ROLE_BINDING), metadata, binding.getRoleRef(), binding.getSubjects());
    } else if (type == ClusterRoleBinding.class && model instanceof ClusterRoleBinding binding) {
      requireNone(binding.getAdditionalProperties());
      return binding(
          key.apply(Kind.CLUSTER_ROLE_BINDING),
          metadata,
          binding.getRoleRef(),
          binding.getSubjects());
    }
    return null;
  }

  private @Nullable Binding binding(
      ObjectKey key,
      Metadata metadata,
      io.fabric8.kubernetes.api.model.rbac.@Nullable RoleRef ref,
      @Nullable List<io.fabric8.kubernetes.api.model.rbac.Subject> subjects) {
    Kind kind = ref == null ? null : Kind.parse(nullToEmpty(ref.getKind())).orElse(null);
    if (ref == null || kind == null || !kind.isRole()) {
      return null;
    }
    requireNone(ref.getAdditionalProperties());
    requireGroup(ref.getApiGroup(), Kind.RBAC_GROUP);
    return new Binding(
        key,
        metadata,
        new RoleRef(kind, nullToEmpty(ref.getName())),
        each(subjects, this::subject));
  }

  private Subject subject(io.fabric8.kubernetes.api.model.rbac.Subject subject) {
    Optional<Subject.Type> type = Subject.Type.parse(nullToEmpty(subject.getKind()));
    plain &= type.isPresent();
    requireNone(subject.getAdditionalProperties());
    type.ifPresent(known -> requireGroup(subject.getApiGroup(), known.apiGroup()));
    return new Subject(
        type.orElse(Subject.Type.USER),
        nullToEmpty(subject.getNamespace()),
        nullToEmpty(subject.getName()));
  }

  private Rule rule(PolicyRule rule) {
    requireNone(rule.getAdditionalProperties());
    return new Rule(
        texts(rule.getVerbs()),
        texts(rule.getApiGroups()),
        texts(rule.getResources()),
        texts(rule.getResourceNames()),
        texts(rule.getNonResourceURLs()));
  }

  private <M, T> Set<T> each(@Nullable List<M> models, Function<M, T> convert) {
    return models != null && hasEntries(models)
        ? ImmutableSet.copyOf(Lists.transform(models, convert::apply))
        : Set.of();
  }

  private Set<String> texts(@Nullable List<String> texts) {
    return texts != null && hasEntries(texts)
        ? ImmutableSortedSet.copyOf(texts)
        : ImmutableSortedSet.of();
  }

  private Map<String, String> textMap(@Nullable Map<String, String> map) {
    return map != null && hasEntries(map.keySet()) && hasEntries(map.values())
        ? map
        : ImmutableSortedMap.of();
  }

  private boolean hasEntries(Collection<?> values) {
    if (values.isEmpty()) {
      return false;
    }
    plain &= !Iterables.any(values, Objects::isNull);
    return plain;
  }

  private void requireGroup(@Nullable String group, String expected) {
    plain &= isNullOrEmpty(group) || expected.equals(group);
  }

  private void requireNone(@Nullable Collection<?> values) {
    plain &= values == null || values.isEmpty();
  }

  private void requireNone(@Nullable Map<?, ?> values) {
    plain &= values == null || values.isEmpty();
  }

  private static Struct<?> structOf(Kind kind, String field) {
    return requireNonNull(requireNonNull(Schema.of(kind).fields().get(field)).struct());
  }

  /** Returns whether the schema has every field that a model has a setter for. */
  private static boolean knows(Class<?> model, Struct<?> struct) {
    return Stream.of(model.getMethods())
        .map(Method::getName)
        .filter(name -> name.startsWith("set") && !name.startsWith("setAdditionalPropert"))
        .allMatch(
            name -> Iterables.any(struct.fields().keySet(), name.substring(3)::equalsIgnoreCase));
  }
}
