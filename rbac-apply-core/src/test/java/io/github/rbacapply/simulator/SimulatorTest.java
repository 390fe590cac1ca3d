package io.github.rbacapply.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * The quick run, and with {@code -Dsimulator.worlds=N} the long one. See
 * docs/contributing/simulator.md.
 */
class SimulatorTest {
  private static final int RANDOM_WORLDS = Integer.getInteger("simulator.worlds", 0);
  private static final boolean LONG = RANDOM_WORLDS > 0;

  @Test
  void everyScheduleOfTheSmallWorlds() {
    var total = Explorer.Tally.NONE;
    for (SmallWorlds.SmallWorld world : LONG ? SmallWorlds.all() : SmallWorlds.quick()) {
      Explorer.Tally tally = Explorer.exhaust(world.setup(), world.tenantMoves(), world.faults());
      print(world.name(), tally);
      total = total.plus(tally);
    }
    print("Exhaustive", total);
    assertThat(total.schedules()).isGreaterThan(BigInteger.valueOf(LONG ? 1_000_000 : 1000));
  }

  @Test
  void sampledSchedulesOfRandomWorlds() {
    var total = Explorer.Tally.NONE;
    var seeds = new SplittableRandom(Long.getLong("simulator.seed", 1));
    for (int i = 0; i < (LONG ? RANDOM_WORLDS : 20); i++) {
      var random = new Random(seeds.nextLong());
      total = total.plus(Explorer.sample(RandomWorlds.setup(random), random, 2));
    }
    print("Sampled", total);
  }

  private static void print(String what, Explorer.Tally tally) {
    if (LONG) {
      System.out.println(what + ": " + tally);
    }
  }
}
