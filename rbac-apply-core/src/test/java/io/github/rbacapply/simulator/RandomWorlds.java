package io.github.rbacapply.simulator;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Makes up the start of a script: a history, admission control, and two calls. */
final class RandomWorlds {
  private final Random random;

  private RandomWorlds(Random random) {
    this.random = random;
  }

  static List<String> setup(Random random) {
    return new RandomWorlds(random).setup();
  }

  private List<String> setup() {
    var lines = new ArrayList<String>();
    String policy = policy();
    lines.add("given apply " + (random.nextInt(4) == 0 ? policy() : policy) + bundle());
    if (random.nextBoolean()) {
      lines.add("foreign");
    }
    while (random.nextInt(3) == 0) {
      lines.add("given apply " + policy + bundle() + " stop=" + (1 + random.nextInt(4)));
    }
    if (random.nextBoolean()) {
      lines.add(
          "admission "
              + one(Stream.of(Webhook.values()).map(Webhook::name).toArray(String[]::new)));
    }
    String first =
        "apply "
            + policy
            + one("", "", "", "", " as=limited", " as=insider")
            + reading()
            + bundle();
    lines.add("call A " + first);
    lines.add(
        "call B "
            + one(
                first,
                "apply " + policy + reading() + bundle(),
                "apply " + policy() + bundle(),
                "deleteAll owner="
                    + one("a", "a", "b")
                    + one("", " as=insider")
                    + one("", "", " OF_OWN_ACCESS")
                    + reading()));
    return lines;
  }

  private String policy() {
    String owner = one("owner=a", "owner=a", "owner=a", "owner=b", "");
    return owner
        + one("", "", "", " ADDITIVE", owner.isEmpty() ? "" : " SHARED")
        + one("", "", "", "", "", " RECREATE", " REFUSE", " FORCE");
  }

  private String reading() {
    return one("", "", " CACHED")
        + (random.nextInt(5) > 0
            ? ""
            : one(" 403=", " 500=") + one("+sa", "r1", "app", "extra", "wide"));
  }

  private String bundle() {
    return one("", " +sa")
        + one("", " r1=" + resources(), " r1=" + resources())
        + one("", "", " r2=" + resources())
        + " app>"
        + role()
        + subjects()
        + one("", " extra>" + role() + subjects())
        + one("", "", "", "", " wide>" + one("view", "vault") + subjects());
  }

  private String role() {
    return one("view", "edit", "vault", "admin", "manage", "r1", "r1", "r2");
  }

  private String resources() {
    return one("pods", "secrets", "configmaps", "pods,secrets", "pods,configmaps");
  }

  private String subjects() {
    return Stream.of("ann", "ann", "bo", "cy", "+sa", "%devs", "insider", "operator")
        .filter(
            subject ->
                random.nextInt(subject.startsWith("%") || subject.equals("operator") ? 10 : 3) == 0)
        .distinct()
        .collect(joining(",", ":", ""));
  }

  private String one(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
