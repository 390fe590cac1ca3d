package io.github.rbacapply.access;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.github.rbacapply.model.Rule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Seeded rules over a small vocabulary, and every request that can tell two of them apart. */
public final class RandomRules {
  private static final List<String> VERBS = List.of("get", "list", "*");
  private static final List<String> GROUPS = List.of("", "apps", "*");
  private static final List<String> RESOURCES =
      List.of("pods", "nodes", "pods/status", "nodes/status", "*/status", "pods/*", "*");
  private static final List<String> NAMES = List.of("a", "b", "*", "");
  private static final List<String> URLS =
      List.of("/a", "/a/b", "/a*", "/a**", "/a/*", "/b", "/*", "*");

  /** The words above, and one word of each kind that no rule has. */
  public static final List<AccessRequest> REQUESTS = requests();

  private RandomRules() {}

  public static List<Rule> rules(Random random, int most) {
    return Stream.generate(() -> rule(random)).limit(random.nextInt(most + 1)).toList();
  }

  public static Rule rule(Random random) {
    return random.nextInt(4) == 0
        ? new Rule(some(random, VERBS), Set.of(), Set.of(), Set.of(), some(random, URLS))
        : new Rule(
            some(random, VERBS),
            some(random, GROUPS),
            some(random, RESOURCES),
            random.nextInt(3) == 0 ? some(random, NAMES) : Set.of(),
            Set.of());
  }

  static Set<AccessRequest> permitted(Collection<Rule> rules) {
    return REQUESTS.stream()
        .filter(request -> rules.stream().anyMatch(request::isPermittedBy))
        .collect(toSet());
  }

  private static Set<String> some(Random random, List<String> words) {
    return Stream.generate(() -> words.get(random.nextInt(words.size())))
        .limit(1 + random.nextInt(2))
        .collect(toSet());
  }

  private static List<AccessRequest> requests() {
    var requests = new ArrayList<AccessRequest>();
    for (String verb : List.of("get", "list", "other")) {
      for (var parts :
          Lists.cartesianProduct(
              List.of("", "apps", "other"),
              List.of(
                  "pods",
                  "nodes",
                  "other",
                  "pods/status",
                  "nodes/status",
                  "other/status",
                  "pods/*",
                  "pods/other"),
              List.of("a", "b", "*", "", "other"))) {
        requests.add(
            AccessRequest.to(verb).onResource(parts.get(0), parts.get(1)).named(parts.get(2)));
      }
      Stream.of("/a", "/a/b", "/ax", "/a/", "/a/x", "/b", "/x", "x")
          .forEach(url -> requests.add(AccessRequest.to(verb).onUrl(url)));
    }
    return List.copyOf(requests);
  }
}
