package io.github.rbacapply.simulator;

import java.util.ArrayList;
import java.util.List;

/** The worlds in which every schedule is explored. */
final class SmallWorlds {
  /** A script's start, and how often the tenant may act and a write may go wrong after it. */
  record SmallWorld(String name, int tenantMoves, int faults, List<String> setup) {
    SmallWorld(String name, int tenantMoves, int faults, String... setup) {
      this(name, tenantMoves, faults, List.of(setup));
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private static final String HIGH = "given apply owner=a app>vault:ann,bo";
  private static final String DOWNGRADE = "apply owner=a app>view:ann,cy";
  private static final List<String> MOVE =
      List.of(
          "given apply owner=a app>vault:ann,bo extra>vault:cy",
          "call A apply owner=a app>vault:bo extra>vault:ann,cy");

  private SmallWorlds() {}

  static List<SmallWorld> quick() {
    var worlds =
        new ArrayList<>(
            List.of(
                new SmallWorld(
                    "empty binding, tenant", 1, 0, "call A apply owner=a ADDITIVE app>vault"),
                new SmallWorld(
                    "downgrade, tenant",
                    1,
                    0,
                    "given apply owner=a +sa app>vault:+sa,bo",
                    "call A apply owner=a +sa app>view:+sa"),
                new SmallWorld("moved subject, faults", 0, 2, MOVE),
                new SmallWorld(
                    "stale cache",
                    1,
                    0,
                    "given apply owner=a r1=pods app>r1:ann extra>r1:ann",
                    "call A apply owner=a CACHED r1=pods,secrets app>r1:ann"),
                new SmallWorld(
                    "unreadable binding",
                    0,
                    1,
                    "given apply owner=a r1=pods app>r1:ann,bo",
                    "call A apply owner=a 500=app r1=pods,secrets app>r1:ann"),
                new SmallWorld(
                    "cleanup by an insider",
                    0,
                    1,
                    "given apply owner=a +sa app>admin:insider,bo",
                    "call A deleteAll owner=a as=insider"),
                new SmallWorld("replace, faults", 0, 2, HIGH, "foreign", "call A " + DOWNGRADE),
                new SmallWorld(
                    "replace and deleteAll",
                    0,
                    0,
                    HIGH,
                    "call A " + DOWNGRADE,
                    "call B deleteAll owner=a")));
    for (Webhook webhook : Webhook.values()) {
      worlds.add(
          new SmallWorld(
              "replace, " + webhook,
              0,
              0,
              HIGH,
              "admission " + webhook,
              "call A apply owner=a r1=pods app>r1:ann,cy"));
    }
    return worlds;
  }

  static List<SmallWorld> all() {
    var worlds = new ArrayList<>(quick());
    for (String second :
        List.of(
            DOWNGRADE,
            "apply owner=a app>edit:bo",
            "apply owner=a app>vault:ann,bo",
            "apply owner=a RECREATE app>view:ann,cy",
            "apply owner=b FORCE app>edit:bo",
            "apply app>view:ann",
            "deleteAll owner=a")) {
      worlds.add(
          new SmallWorld(
              "replace beside " + second,
              0,
              0,
              HIGH,
              "foreign",
              "call A " + DOWNGRADE,
              "call B " + second));
    }
    for (String policy :
        List.of(
            "",
            "owner=a",
            "owner=a SHARED",
            "owner=a ADDITIVE",
            "owner=a RECREATE",
            "owner=a FORCE")) {
      worlds.add(
          new SmallWorld(
              "replace, tenant, fault: " + policy,
              1,
              1,
              "given apply " + policy + " app>edit:ann",
              "foreign",
              "call A apply " + policy + " app>view:ann,cy"));
    }
    for (Webhook webhook : Webhook.values()) {
      worlds.add(
          new SmallWorld(
              "replace, tenant, " + webhook,
              1,
              0,
              HIGH,
              "admission " + webhook,
              "call A " + DOWNGRADE));
    }
    worlds.add(
        new SmallWorld(
            "two owners share, fault",
            0,
            1,
            "given apply owner=a SHARED app>vault:ann",
            "call A apply owner=a SHARED app>vault:bo",
            "call B apply owner=b SHARED app>vault:ann,cy"));
    worlds.add(
        new SmallWorld(
            "own binding, tenant",
            1,
            0,
            "given apply owner=a app>admin:insider,bo",
            "call A apply owner=a as=insider app>view:insider"));
    worlds.add(new SmallWorld("moved subject, tenant, fault", 1, 1, MOVE));
    worlds.add(new SmallWorld("create, tenant twice", 2, 0, "call A apply owner=a app>vault:ann"));
    worlds.add(
        new SmallWorld(
            "deleteAll, tenant twice",
            2,
            0,
            "given apply owner=a app>edit:ann",
            "call A deleteAll owner=a"));
    return worlds;
  }
}
