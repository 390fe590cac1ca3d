package io.github.rbacapply.simulator;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.plan.StepResult;
import java.util.Set;

/** The admission control of a world. It treats the tenant and the appliers alike. */
enum Webhook {
  NONE,
  DENIES_TEMPORARIES,
  DENIES_NEW_BINDINGS,
  DENIES_CY,
  DENIES_ROLES,
  DENIES_DELETES,
  REQUIRES_LABEL,
  QUOTA_OF_TWO,
  ADDS_SUBJECT,
  ADDS_SUBJECT_AND_STAMPS,
  DROPS_CY,
  DROPS_LABEL_AND_STAMPS,
  ADDS_RULE_AND_STAMPS;

  private static final Subject ADDED = Subject.user("auditor");
  private static final Subject CY = Subject.user("cy");
  private static final String ADDED_RESOURCE = "events";

  boolean rewrites() {
    return name().startsWith("ADDS") || name().startsWith("DROPS");
  }

  /** Returns whether admission, and not the applier, decides what this user has. */
  boolean decidesFor(String user) {
    return this == DROPS_CY ? user.equals(CY.name()) : user.equals(ADDED.name());
  }

  boolean decides(Access.Permit permit) {
    return decidesFor(permit.user()) || permit.resource().equals(ADDED_RESOURCE);
  }

  RbacObject rewrite(RbacObject sent, RbacObject old) {
    RbacObject object = sent;
    Metadata metadata = sent.metadata();
    if (sent instanceof Binding binding
        && (this == ADDS_SUBJECT || this == ADDS_SUBJECT_AND_STAMPS)) {
      object = binding.withSubjects(Sets.union(binding.subjects(), Set.of(ADDED)));
    } else if (sent instanceof Binding binding && this == DROPS_CY) {
      object = binding.withSubjects(Sets.difference(binding.subjects(), Set.of(CY)));
    } else if (sent instanceof Role role && this == ADDS_RULE_AND_STAMPS) {
      object = role.withRules(Sets.union(role.rules(), Set.of(Notation.rule(ADDED_RESOURCE))));
    } else if (this == DROPS_LABEL_AND_STAMPS) {
      metadata =
          new Metadata(
              Maps.filterKeys(metadata.labels(), key -> !key.equals(Notation.DESIRED_LABEL)),
              metadata.annotations(),
              metadata.ownerReferences());
    }
    if (name().endsWith("STAMPS")) {
      // Like a clock, the stamp differs from the stored one.
      String last = old == null ? "" : old.metadata().annotations().getOrDefault("stamp", "");
      metadata = metadata.withAnnotation("stamp", last + "i");
    }
    return object.withMetadata(metadata);
  }

  boolean denies(RbacObject object, boolean isNew) {
    return switch (this) {
      case DENIES_TEMPORARIES -> isNew && Notation.isTemporary(object.key());
      case DENIES_NEW_BINDINGS -> isNew && object instanceof Binding;
      case DENIES_CY -> object instanceof Binding binding && binding.subjects().contains(CY);
      case DENIES_ROLES -> object instanceof Role;
      case REQUIRES_LABEL ->
          isNew && !object.metadata().labels().containsKey(Notation.DESIRED_LABEL);
      default -> false;
    };
  }

  StepResult.Quota quotaFor(ObjectKey key, Store store) {
    if (this != QUOTA_OF_TWO || key.kind() != Kind.ROLE_BINDING) {
      return StepResult.Quota.NO_OBSTACLE;
    }
    long used = store.all().stream().filter(stored -> stored.key().kind() == key.kind()).count();
    return used < 2
        ? StepResult.Quota.NO_OBSTACLE
        : used == 2 ? StepResult.Quota.FULL : StepResult.Quota.OVERDRAWN;
  }
}
