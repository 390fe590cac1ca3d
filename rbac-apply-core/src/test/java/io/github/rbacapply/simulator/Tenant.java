package io.github.rbacapply.simulator;

import com.google.common.collect.Sets;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.OwnerLabels;
import io.github.rbacapply.record.OwnershipRecord;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a namespace's admin can try. Each try is one request, which the server may deny. */
final class Tenant {
  static final String HELM = "meta.helm.sh/release-name";
  static final String AUTOUPDATE = "rbac.authorization.kubernetes.io/autoupdate";

  private static final Subject SELF = BuiltIns.TENANT.asSubject();
  private static final List<String> FINALIZER = List.of("example.com/hold");
  private static final OwnerReference CONTROLLER =
      new OwnerReference("v1", "ConfigMap", "foreign", "foreign", true, false);
  private static final List<String> EDITS =
      List.of(
          "delete",
          "helm",
          "protect",
          "hold",
          "let-go",
          "control",
          "label",
          "unlabel",
          "unrecord",
          "damage",
          "claim-for-a",
          "claim-for-b",
          "widen",
          "empty");
  private static final List<String> FORGERIES =
      List.of("plain", "held", "other-fields", "protected", "junk");

  private Tenant() {}

  /** Returns the tries against what exists and what these calls desire, as lines of a script. */
  static List<String> moves(Store store, List<Call> calls) {
    var moves = new ArrayList<String>();
    var keys = new TreeSet<>(List.of(Notation.key("ghost")));
    calls.forEach(call -> call.spec().bundle().objects().forEach(object -> keys.add(object.key())));
    store.all().forEach(stored -> keys.add(stored.key()));
    for (ObjectKey key : Sets.filter(keys, each -> each.kind().isNamespaced())) {
      String name = Notation.name(key);
      for (String verb : store.get(key) == null ? List.of("plant", "plant-damaged") : EDITS) {
        moves.add("tenant " + verb + " " + name);
      }
      if (key.kind().isBinding() && !Notation.isTemporary(key)) {
        for (String owner : List.of("none", "a", "b")) {
          FORGERIES.stream()
              .filter(how -> !owner.equals("b") || how.equals("plain"))
              .filter(how -> owner.equals("a") || !how.equals("junk"))
              .forEach(how -> moves.add("tenant forge " + name + "~bridge " + how + " " + owner));
          moves.add("tenant forge " + name + "~bridge2 plain " + owner);
          moves.add("tenant forge " + name + "~keeper plain " + owner);
        }
        moves.add("tenant forge " + name + "~keeper held a");
      }
    }
    return moves;
  }

  /** Returns the cluster after the try that {@code words} name. */
  static Store act(Store store, Webhook webhook, List<String> words) {
    var server = new ServerModel(store, webhook, BuiltIns.TENANT);
    String verb = words.get(1);
    ObjectKey key = Notation.key(words.get(2));
    Stored old = store.get(key);
    if (verb.equals("forge")) {
      String how = words.get(3);
      return server
          .create(forged(key, how, words.get(4)), how.equals("held") ? FINALIZER : List.of(), "")
          .store();
    } else if (verb.startsWith("plant")) {
      String content =
          key.kind().isBinding() ? ">edit:eve" : key.kind().isRole() ? "=configmaps" : "";
      RbacObject planted = Notation.object(words.get(2) + content);
      return server
          .create(
              verb.equals("plant") ? planted : edited(edited(planted, "claim-for-a"), "damage"),
              List.of(),
              "")
          .store();
    } else if (old == null) {
      return store;
    }
    return switch (verb) {
      case "delete" -> server.delete(key, null).store();
      case "hold" -> server.update(old, old.object(), FINALIZER).store();
      case "let-go" -> server.update(old, old.object(), List.of()).store();
      default -> server.update(old, edited(old.object(), verb), old.finalizers()).store();
    };
  }

  private static RbacObject edited(RbacObject object, String verb) {
    Metadata old = object.metadata();
    return switch (verb) {
      case "helm" -> object.withMetadata(old.withAnnotation(HELM, "theirs"));
      case "protect" -> object.withMetadata(old.withAnnotation(AUTOUPDATE, "false"));
      case "control" ->
          object.withMetadata(new Metadata(old.labels(), old.annotations(), Set.of(CONTROLLER)));
      case "label" -> object.withMetadata(old.withLabel("foreign-tenant", "x"));
      case "unlabel" ->
          object.withMetadata(
              new Metadata(
                  ReservedKeys.strip(old).labels(), old.annotations(), old.ownerReferences()));
      case "unrecord" ->
          object.withMetadata(
              new Metadata(
                  old.labels(), ReservedKeys.strip(old).annotations(), old.ownerReferences()));
      case "damage" ->
          object.withMetadata(
              old.withAnnotation(
                  Notation.isTemporary(object.key())
                      ? ReservedKeys.TEMPORARY
                      : ReservedKeys.OWNERSHIP,
                  "x"));
      case "claim-for-a", "claim-for-b" ->
          claimed(object, Owner.of(verb.substring("claim-for-".length())));
      case "widen" ->
          object instanceof Binding binding
              ? binding.withSubjects(Sets.union(binding.subjects(), Set.of(SELF)))
              : object instanceof Role role
                  ? role.withRules(Sets.union(role.rules(), Set.of(Notation.rule("configmaps"))))
                  : object;
      case "empty" ->
          object instanceof Binding binding
              ? binding.withSubjects(Set.of())
              : object instanceof Role role ? role.withRules(Set.of()) : object;
      default -> throw new IllegalArgumentException(verb);
    };
  }

  private static RbacObject claimed(RbacObject object, Owner owner) {
    var claim = new Claim(owner, false, Map.of(), Map.of(), object instanceof Binding);
    return new OwnershipRecord(true, List.of(claim))
        .stamp(object, Optional.empty(), OwnerLabels.of(owner));
  }

  private static Binding forged(ObjectKey key, String how, String ownerName) {
    Owner owner = ownerName.equals("none") ? null : Owner.of(ownerName);
    Binding target = Binding.of(Notation.target(key), RoleRef.clusterRole("view"), SELF);
    if (key.equals(TemporaryBinding.keeperKey(target.key()))) {
      return TemporaryBinding.keeper(target, SELF, owner);
    }
    RbacObject recorded = how.equals("protected") ? edited(target, "protect") : target;
    String otherFields =
        how.equals("other-fields") ? "{\"subjects\":[{\"kind\":\"User\",\"name\":\"eve\"}]}" : "";
    Binding bridge = TemporaryBinding.bridge(key, (Binding) recorded, otherFields, owner, 9);
    return how.equals("junk") ? (Binding) edited(bridge, "damage") : bridge;
  }
}
