package io.github.rbacapply.manifest;

import io.github.rbacapply.access.GroupResource;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Gathers what inputs hold, and where, so that a clash can name both places. */
final class Contents {
  /** How many problems, and how many warnings, are reported. */
  static final int MOST_MESSAGES = 100;

  private static final String HOOK = "helm.sh/hook";

  /** A value and the {@code file:line} at which it starts. */
  record Placed<T>(T value, String place) {}

  final Map<ObjectKey, Placed<Stored>> objects = new LinkedHashMap<>();
  final Map<GroupResource, Placed<ResourceScope>> scopes = new LinkedHashMap<>();
  final Map<String, Integer> passedOver = new TreeMap<>();
  final List<String> warnings = new ArrayList<>();
  final List<String> problems = new ArrayList<>();

  /** Accounts that a ClusterServiceVersion only names, and that a file beside it may define. */
  final Set<Placed<Stored>> implied = new HashSet<>();

  void add(Placed<Stored> later) {
    ObjectKey key = later.value().key();
    Placed<Stored> earlier = objects.putIfAbsent(key, later);
    if (earlier == null || earlier.value().object().equals(later.value().object())) {
      return;
    }
    if (implied.contains(earlier) || implied.contains(later)) {
      objects.put(key, implied.contains(later) ? earlier : later);
      return;
    }
    Placed<Stored> kept = isHook(later) ? earlier : later;
    Placed<Stored> other = isHook(later) ? later : earlier;
    String name = Text.shortened(key.toString(), 400);
    if (isHook(other) && standsFor(kept, other)) {
      objects.put(key, kept);
      warn(
          "%s: %s: this Helm hook is left out, as %s defines the object too."
              .formatted(other.place(), name, kept.place()));
    } else {
      String hook = isHook(other) ? " A Helm hook and its namesake must grant the same." : "";
      refuse(
          "%s: %s: defined with different content at %s.%s Remove or rename one."
              .formatted(later.place(), name, earlier.place(), hook));
    }
  }

  void addScope(GroupResource resource, Placed<ResourceScope> scope) {
    Placed<ResourceScope> earlier = scopes.putIfAbsent(resource, scope);
    if (earlier != null && earlier.value() != scope.value()) {
      refuse(
          "%s: CustomResourceDefinition %s: defined with another scope at %s. Remove one."
              .formatted(scope.place(), Text.quoted(resource.toString()), earlier.place()));
    }
  }

  void addAll(Contents other) {
    other.problems.forEach(this::refuse);
    other.warnings.forEach(this::warn);
    implied.addAll(other.implied);
    other.objects.values().forEach(this::add);
    other.scopes.forEach(this::addScope);
    other.passedOver.forEach((kind, count) -> passedOver.merge(kind, count, Integer::sum));
  }

  void warn(String warning) {
    append(warnings, warning, "Further warnings are left out.");
  }

  void refuse(String problem) {
    append(problems, problem, "Further problems are left out.");
  }

  private static boolean isHook(Placed<Stored> object) {
    return object.value().object().metadata().annotations().containsKey(HOOK);
  }

  /** Helm ends with the plain object and kubectl with the last, so the grant must be the same. */
  private static boolean standsFor(Placed<Stored> kept, Placed<Stored> hook) {
    RbacObject one = kept.value().object();
    RbacObject other = hook.value().object();
    boolean sameGrant = other.withMetadata(one.metadata()).equals(one);
    return isHook(kept)
        ? sameGrant && one.metadata().labels().equals(other.metadata().labels())
        : sameGrant || one instanceof Account;
  }

  private static void append(List<String> messages, String message, String last) {
    if (messages.size() <= MOST_MESSAGES) {
      messages.add(messages.size() == MOST_MESSAGES ? last : Text.printable(message));
    }
  }
}
