package io.github.rbacapply.simulator;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Walks the schedules that can follow a script: all of them, or some at random. */
final class Explorer {
  /** A world, with how many moves of the tenant and how many faults may still come. */
  private record State(World world, int tenantMoves, int faults) {}

  /**
   * What was covered.
   *
   * @param schedules distinct orders of moves in which every call ends, or those that were sampled
   * @param states distinct states; not counted when sampling
   * @param steps the moves that were really played
   * @param restarts distinct clusters and calls for which a restart was played
   */
  record Tally(BigInteger schedules, long states, long steps, long restarts) {
    static final Tally NONE = new Tally(BigInteger.ZERO, 0, 0, 0);

    Tally plus(Tally other) {
      return new Tally(
          schedules.add(other.schedules),
          states + other.states,
          steps + other.steps,
          restarts + other.restarts);
    }
  }

  private final Simulator simulator = new Simulator(null);
  private final Map<State, BigInteger> schedulesFrom = new HashMap<>();
  private final List<String> script = new ArrayList<>();
  private long steps;

  private Explorer() {}

  static Tally exhaust(List<String> setup, int tenantMoves, int faults) {
    var explorer = new Explorer();
    return explorer.tally(explorer.visit(new State(explorer.setUp(setup), tenantMoves, faults)));
  }

  static Tally sample(List<String> setup, Random random, int schedules) {
    var explorer = new Explorer();
    World start = explorer.setUp(setup);
    for (int i = 0; i < schedules; i++) {
      explorer.script.subList(setup.size(), explorer.script.size()).clear();
      explorer.walk(start, random);
    }
    return explorer.tally(BigInteger.valueOf(schedules));
  }

  /** Depth first. A state that was seen before adds its schedules without being played again. */
  private BigInteger visit(State state) {
    BigInteger known = schedulesFrom.get(state);
    if (known != null) {
      return known;
    }
    World world = state.world;
    List<String> requests = Simulator.requests(world);
    BigInteger schedules =
        requests.isEmpty()
            ? BigInteger.ONE
            : visitEach(world, requests, state.tenantMoves, state.faults);
    if (state.faults > 0) {
      schedules =
          schedules.add(
              visitEach(world, Simulator.faults(world), state.tenantMoves, state.faults - 1));
    }
    if (state.tenantMoves > 0) {
      schedules =
          schedules.add(
              visitEach(
                  world,
                  Tenant.moves(world.store(), world.calls()),
                  state.tenantMoves - 1,
                  state.faults));
    }
    schedulesFrom.put(state, schedules);
    return schedules;
  }

  private BigInteger visitEach(World world, List<String> moves, int tenantMoves, int faults) {
    BigInteger schedules = BigInteger.ZERO;
    for (String move : moves) {
      World next = play(world, move);
      // A try of the tenant's that is denied, or changes nothing, makes no new schedule.
      if (!next.equals(world)) {
        schedules = schedules.add(visit(new State(next, tenantMoves, faults)));
      }
      script.remove(script.size() - 1);
    }
    return schedules;
  }

  private void walk(World start, Random random) {
    World world = start;
    int tenantMoves = random.nextInt(5);
    // Long turns reach the states in which one call overtakes another.
    int turnLength = 1 + random.nextInt(12);
    String actor = "";
    for (var requests = Simulator.requests(world);
        !requests.isEmpty();
        requests = Simulator.requests(world)) {
      List<String> moves = requests;
      String current = actor;
      if (tenantMoves > 0 && random.nextInt(6) == 0) {
        tenantMoves--;
        moves = Tenant.moves(world.store(), world.calls());
      } else if (random.nextInt(12) == 0) {
        moves = Simulator.faults(world);
      } else if (random.nextInt(turnLength) > 0) {
        moves = requests.stream().filter(request -> request.startsWith(current)).toList();
      }
      moves = moves.isEmpty() ? requests : moves;
      String move = moves.get(random.nextInt(moves.size()));
      actor = move.substring(0, 1);
      world = play(world, move);
    }
  }

  private World setUp(List<String> setup) {
    World world = World.EMPTY;
    for (String line : setup) {
      world = play(world, line);
    }
    return world;
  }

  private World play(World world, String line) {
    script.add(line);
    steps++;
    try {
      return simulator.play(world, line);
    } catch (Law.Violation violation) {
      throw new Counterexample(script, violation);
    }
  }

  private Tally tally(BigInteger schedules) {
    return new Tally(schedules, schedulesFrom.size(), steps, simulator.restarts());
  }
}
