package io.github.rbacapply.it.access;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Seeded roles and bindings, and questions that land on and just beside what they grant. */
final class RandomRbac {
  private static final List<String> VERBS = List.of("get", "list", "create", "GET", "*");
  private static final List<String> GROUPS = List.of("", "apps", "x.io", "ap*", "*");
  private static final List<String> RESOURCES =
      List.of(
          "pods",
          "Pods",
          "nodes",
          "namespaces",
          "pods/log",
          "pods/scale",
          "pods/log/x",
          "*/scale",
          "*/log",
          "pods/*",
          "*/*",
          "*");
  private static final List<String> NAMES = List.of("a", "b", "*", "");
  private static final List<String> URLS =
      List.of("/a", "/a/", "/a/b", "/ab", "/a*", "/a**", "/a/*", "/*/b", "/c/b", "*");
  private static final int ROLES = 12;

  private final Random random;
  private final List<String> namespaces;

  record Question(Identity identity, AccessRequest request) {}

  RandomRbac(long seed, List<String> namespaces) {
    this.random = new Random(seed);
    this.namespaces = namespaces;
  }

  /** The last three ClusterRoles aggregate, possibly each other. Some bindings dangle. */
  Bundle bundle(String prefix) {
    var objects = new ArrayList<RbacObject>();
    for (int i = 0; i < ROLES; i++) {
      var labels = Metadata.NONE.withLabel(prefix, "t" + random.nextInt(5));
      Set<Selector> selectors = i < ROLES - 3 ? Set.of() : Set.of(selector(prefix));
      objects.add(
          new Role(
              ObjectKey.clusterRole(prefix + i),
              labels,
              selectors.isEmpty() ? rules(4) : Set.of(),
              selectors));
      objects.add(
          new Role(ObjectKey.role(pick(namespaces), prefix + i), labels, rules(0), Set.of()));
      objects.add(
          new Binding(
              ObjectKey.clusterRoleBinding(prefix + i),
              Metadata.NONE,
              RoleRef.clusterRole(prefix + random.nextInt(ROLES + 1)),
              Set.of(subject())));
    }
    for (int i = 0; i < 3 * ROLES; i++) {
      var role =
          new RoleRef(
              random.nextBoolean() ? Kind.ROLE : Kind.CLUSTER_ROLE, prefix + random.nextInt(ROLES));
      objects.add(
          Binding.of(
              ObjectKey.roleBinding(pick(namespaces), prefix + i), role, subject(), subject()));
    }
    return Bundle.of(objects);
  }

  /** Starts from a rule that one of the bindings grants, and changes some of its parts. */
  Question question(List<Binding> bindings, Map<ObjectKey, Role> roles) {
    Binding binding = pick(bindings);
    Role role = roles.get(binding.roleKey());
    Rule rule = role == null || role.rules().isEmpty() ? rule(4) : pick(role.rules());
    Identity identity = Identity.of(sometimes() ? subject() : pick(binding.subjects()));
    if (random.nextInt(100) == 0) {
      identity = Identity.ofUser("root", "system:masters");
    } else if (sometimes()) {
      identity = new Identity(identity.user().isEmpty() ? "nobody" : identity.user(), Set.of());
    }
    String verb = near(rule.verbs(), VERBS);
    if (!rule.nonResourceUrls().isEmpty()) {
      String url = near(rule.nonResourceUrls(), URLS);
      return new Question(
          identity, AccessRequest.to(verb).onUrl(url.startsWith("/") ? url : "/" + url));
    }
    String home = binding.key().namespace();
    return new Question(
        identity,
        AccessRequest.to(verb)
            .onResource(near(rule.apiGroups(), GROUPS), near(rule.resources(), RESOURCES))
            .named(near(rule.resourceNames(), NAMES))
            .in(sometimes() ? "" : near(home.isEmpty() ? Set.of() : Set.of(home), namespaces)));
  }

  private String near(Set<String> values, List<String> vocabulary) {
    if (values.isEmpty() || sometimes()) {
      return pick(vocabulary);
    }
    String value = pick(values);
    return random.nextBoolean() ? value : value.replace("*", "zz");
  }

  private Selector selector(String key) {
    return random.nextBoolean()
        ? Selector.of(key, "t" + random.nextInt(6))
        : new Selector(
            Map.of(),
            Set.of(
                new Selector.Requirement(key, "Exists", Set.of()),
                new Selector.Requirement(
                    key, random.nextBoolean() ? "In" : "NotIn", Set.of("t0", "t1", "t2"))));
  }

  private Set<Rule> rules(int oneUrlIn) {
    return Stream.generate(() -> rule(oneUrlIn))
        .limit(1 + random.nextInt(3))
        .collect(ImmutableSet.toImmutableSet());
  }

  private Rule rule(int oneUrlIn) {
    return oneUrlIn > 0 && random.nextInt(oneUrlIn) == 0
        ? new Rule(some(VERBS), Set.of(), Set.of(), Set.of(), some(URLS))
        : new Rule(
            some(VERBS),
            some(GROUPS),
            some(RESOURCES),
            random.nextInt(3) == 0 ? some(NAMES) : Set.of(),
            Set.of());
  }

  private Subject subject() {
    String namespace = pick(namespaces);
    String name = "s" + random.nextInt(4);
    return pick(
        List.of(
            Subject.account(namespace, name),
            Subject.account(namespace, name),
            Subject.user(name),
            Subject.group(name),
            Subject.user("*"),
            Subject.user("system:serviceaccount:" + namespace + ":" + name),
            Subject.group("system:serviceaccount:" + namespace + ":" + name),
            Subject.group("system:serviceaccounts:" + namespace),
            Subject.user("system:serviceaccounts:" + namespace),
            Subject.group(
                random.nextBoolean() ? "system:serviceaccounts" : "system:unauthenticated")));
  }

  private boolean sometimes() {
    return random.nextInt(7) == 0;
  }

  private Set<String> some(List<String> words) {
    return Stream.generate(() -> pick(words)).limit(1 + random.nextInt(2)).collect(toSet());
  }

  private <T> T pick(Collection<T> values) {
    return Iterables.get(values, random.nextInt(values.size()));
  }
}
