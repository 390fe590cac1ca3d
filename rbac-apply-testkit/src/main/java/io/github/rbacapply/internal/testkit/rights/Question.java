package io.github.rbacapply.internal.testkit.rights;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a sender has asked about its own rights. One that is told no may give up, and then no
 * request is ever denied.
 */
sealed interface Question {
  static Optional<Question> of(RequestInfo info, String reply) {
    return switch (info.resource()) {
      case "selfsubjectaccessreviews" -> Optional.of(Access.of(JsonTree.parseOrEmpty(reply)));
      case "selfsubjectrulesreviews" -> Optional.of(Lease.of(info, JsonTree.parseOrEmpty(reply)));
      default -> Optional.empty();
    };
  }

  /**
   * Returns the rights that the asker needed, given all that it sent and what of that came later.
   */
  List<Demand> demands(List<Demand> all, List<Demand> later);

  /** A question about one request. */
  record Access(AccessRequest access, boolean allowed) implements Question {
    static Access of(JsonObject review) {
      JsonObject asked = JsonTree.object(review, "spec", "resourceAttributes");
      JsonObject url = JsonTree.object(review, "spec", "nonResourceAttributes");
      String subresource = JsonTree.string(asked, "subresource");
      AccessRequest access =
          url.has("path")
              ? AccessRequest.to(orAny(url, "verb")).onUrl(JsonTree.string(url, "path"))
              : AccessRequest.to(orAny(asked, "verb"))
                  .onResource(
                      JsonTree.string(asked, "group"),
                      orAny(asked, "resource") + (subresource.isEmpty() ? "" : "/" + subresource))
                  .in(JsonTree.string(asked, "namespace"))
                  .named(JsonTree.string(asked, "name"));
      return new Access(access, JsonTree.string(review, "status", "allowed").equals("true"));
    }

    /** Only a wildcard matches what a question leaves out. */
    private static String orAny(JsonObject attributes, String field) {
      String value = JsonTree.string(attributes, field);
      return value.isEmpty() ? "*" : value;
    }

    /** An asker that carries on after a no can do without the right. */
    @Override
    public List<Demand> demands(List<Demand> all, List<Demand> later) {
      boolean gaveUp =
          all.stream().noneMatch(demand -> demand.isWrite)
              && later.stream().allMatch(demand -> demand.question.isPresent());
      return allowed || gaveUp
          ? List.of(
              new Demand(
                  "It asked whether it may "
                      + access
                      + (allowed ? "" : ", was told no, and did nothing more"),
                  Need.of(access)))
          : List.of();
    }
  }

  /**
   * A question about all rules in a namespace, which does not show what the asker looks for. Java
   * Operator SDK asks it before it elects a leader, and looks for three verbs on its lease.
   */
  record Lease(String namespace, Set<String> verbs) implements Question {
    private static final String GROUP = "coordination.k8s.io";
    private static final List<String> CHECKED = List.of("get", "create", "update");

    static Lease of(RequestInfo info, JsonObject review) {
      return new Lease(
          JsonTree.string(JsonTree.parseOrEmpty(info.body()), "spec", "namespace"),
          JsonTree.items(review, "status", "resourceRules").stream()
              .filter(rule -> lists(rule, "apiGroups", GROUP) && lists(rule, "resources", "leases"))
              .flatMap(rule -> CHECKED.stream().filter(verb -> lists(rule, "verbs", verb)))
              .collect(toSet()));
    }

    private static boolean lists(JsonElement rule, String field, String value) {
      return !Collections.disjoint(JsonTree.strings(rule, field), List.of(value, "*"));
    }

    @Override
    public List<Demand> demands(List<Demand> all, List<Demand> later) {
      Optional<String> lease =
          later.stream()
              .map(demand -> demand.needs.get(0).access())
              .filter(access -> access.equals(access(access.verb(), access.name())))
              .map(AccessRequest::name)
              .filter(name -> !name.isEmpty())
              .findFirst();
      boolean gaveUp = all.stream().noneMatch(demand -> demand.isWrite);
      return CHECKED.stream()
          .filter(verb -> lease.isPresent() || (gaveUp && !verbs.contains(verb)))
          .map(
              verb ->
                  new Demand(
                      "It reviewed its own rules, as Java Operator SDK does before it elects a leader",
                      Need.of(access(verb, lease.orElse("")))))
          .toList();
    }

    private AccessRequest access(String verb, String name) {
      return AccessRequest.to(verb).onResource(GROUP, "leases").in(namespace).named(name);
    }
  }
}
