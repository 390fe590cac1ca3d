package io.github.rbacapply.internal.testkit.memory;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Refuses roles and bindings that would grant more than their writer holds. */
final class EscalationGuard {
  private static final JsonElement EVERYTHING =
      JsonParser.parseString(
          "[{verbs: ['*'], apiGroups: ['*'], resources: ['*']}, {verbs: ['*'], nonResourceURLs: ['*']}]");

  private final RbacAuthorizer authorizer;

  EscalationGuard(RbacAuthorizer authorizer) {
    this.authorizer = authorizer;
  }

  /**
   * Checks a write, with {@code old} absent for a create. The object has not been validated yet.
   */
  void check(ServedRequest served, ResourceType type, JsonObject object, @Nullable JsonObject old) {
    if (served.caller().isSuperuser()
        || (old != null && withoutCollectorFields(object).equals(withoutCollectorFields(old)))) {
      return;
    }
    if (type.isRole()) {
      checkRole(served, type, object, old);
    } else if (type.isBinding()) {
      checkBinding(served.caller(), type, object);
    }
  }

  /** The garbage collector must be able to edit these on any object. */
  private static JsonObject withoutCollectorFields(JsonObject object) {
    JsonObject copy = object.deepCopy();
    Meta.of(copy).remove("finalizers");
    Meta.of(copy).remove("ownerReferences");
    return copy;
  }

  private void checkRole(
      ServedRequest served, ResourceType type, JsonObject role, @Nullable JsonObject old) {
    AuthenticatedUser caller = served.caller();
    // The name is the URL's, so a right to escalate one named role does not reach a POST.
    if (authorizer.allows(
        caller, Access.toObject("escalate", type, Meta.namespace(role), served.request().name()))) {
      return;
    }
    requireHeld(caller, type, role, JsonTree.items(role, "rules"));
    if ((aggregates(role) || (old != null && aggregates(old)))
        && !missing(caller, "", JsonTree.items(EVERYTHING)).isEmpty()) {
      throw ApiError.forbidden(
          type.group,
          type.plural,
          Meta.name(role),
          "must have cluster-admin privileges to use the aggregationRule");
    }
  }

  private static boolean aggregates(JsonObject role) {
    return !JsonTree.items(role, "aggregationRule", "clusterRoleSelectors").isEmpty();
  }

  private void checkBinding(AuthenticatedUser caller, ResourceType type, JsonObject binding) {
    String kind = JsonTree.string(binding, "roleRef", "kind");
    String name = JsonTree.string(binding, "roleRef", "name");
    if (!kind.equals("Role") && !kind.equals("ClusterRole")) {
      throw new ApiError(500, "", "unsupported role reference kind: " + ApiError.quote(kind));
    }
    String group = JsonTree.string(binding, "roleRef", "apiGroup");
    String resource = kind.equals("Role") ? "roles" : "clusterroles";
    if (authorizer.allows(
        caller, new Access("bind", group, resource, "", Meta.namespace(binding), name, ""))) {
      return;
    }
    if (kind.equals("Role") && !type.isNamespaced()) {
      throw ApiError.badRequest("Namespace parameter required.");
    }
    JsonObject role = authorizer.roleOf(binding);
    if (role == null) {
      throw ApiError.notFound(type, name);
    }
    requireHeld(caller, type, binding, JsonTree.items(role, "rules"));
  }

  private void requireHeld(
      AuthenticatedUser caller, ResourceType type, JsonObject object, List<JsonElement> rules) {
    Set<String> missing = missing(caller, Meta.namespace(object), rules);
    if (!missing.isEmpty()) {
      throw ApiError.forbidden(
          type.group,
          type.plural,
          Meta.name(object),
          "user "
              + ApiError.quote(caller.name())
              + " (groups="
              + goList(caller.groups())
              + ") is attempting to grant RBAC permissions not currently held:\n"
              + String.join("\n", missing));
    }
  }

  /**
   * Describes the parts of the rules that the caller lacks. A {@code *} is held only by a {@code
   * *}.
   */
  private Set<String> missing(AuthenticatedUser caller, String namespace, List<JsonElement> rules) {
    List<JsonElement> held = authorizer.rulesOf(caller, namespace);
    List<JsonElement> heldForAllNames =
        held.stream().filter(rule -> JsonTree.items(rule, "resourceNames").isEmpty()).toList();
    Map<String, List<String>> verbsByTarget = new TreeMap<>();
    Set<String> missing = new TreeSet<>();
    for (JsonElement rule : rules) {
      List<String> names = JsonTree.strings(rule, "resourceNames");
      for (String verb : JsonTree.strings(rule, "verbs")) {
        for (Access access : atoms(rule, verb)) {
          if ((names.isEmpty() ? heldForAllNames : held)
              .stream().anyMatch(own -> RbacAuthorizer.permits(own, access))) {
            continue;
          }
          if (access.url().isEmpty()) {
            String target =
                "APIGroups:"
                    + goList(List.of(access.group()))
                    + ", Resources:"
                    + goList(List.of(access.resourcePath()))
                    + (names.isEmpty() ? "" : ", ResourceNames:" + goList(List.of(access.name())));
            verbsByTarget.computeIfAbsent(target, unused -> new ArrayList<>()).add(verb);
          } else {
            missing.add(
                "{NonResourceURLs:"
                    + goList(List.of(access.url()))
                    + ", Verbs:"
                    + goList(List.of(verb))
                    + "}");
          }
        }
      }
    }
    verbsByTarget.forEach(
        (target, verbs) -> missing.add("{" + target + ", Verbs:" + goList(verbs) + "}"));
    return missing;
  }

  private static List<Access> atoms(JsonElement rule, String verb) {
    var atoms = new ArrayList<Access>();
    List<String> names = JsonTree.strings(rule, "resourceNames");
    for (String group : JsonTree.strings(rule, "apiGroups")) {
      for (String resource : JsonTree.strings(rule, "resources")) {
        int slash = resource.indexOf('/');
        String parent = slash < 0 ? resource : resource.substring(0, slash);
        String subresource = slash < 0 ? "" : resource.substring(slash + 1);
        for (String name : names.isEmpty() ? List.of("") : names) {
          atoms.add(new Access(verb, group, parent, subresource, "", name, ""));
        }
      }
    }
    JsonTree.strings(rule, "nonResourceURLs").forEach(url -> atoms.add(Access.toUrl(verb, url)));
    return atoms;
  }

  private static String goList(List<String> values) {
    return values.stream().map(ApiError::quote).collect(joining(" ", "[", "]"));
  }
}
