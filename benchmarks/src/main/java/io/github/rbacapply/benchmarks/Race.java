package io.github.rbacapply.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/**
 * Times several ways of doing one job. They take turns, so that a slow spell hits them all alike.
 */
final class Race {
  /** Timed work. */
  interface Work {
    void run() throws Exception;
  }

  private final Map<String, Callable<Work>> entrants = new LinkedHashMap<>();
  private final Map<String, List<Double>> millis = new LinkedHashMap<>();

  Race enter(String name, Work work) {
    return enterPrepared(name, () -> work);
  }

  /** Enters work that {@code prepare} sets up before each round, untimed. */
  Race enterPrepared(String name, Callable<Work> prepare) {
    entrants.put(name, prepare);
    return this;
  }

  /** Runs the entrants added since the last run, and prints their times. */
  Race run(int warmUps, int rounds) throws Exception {
    for (int round = -warmUps; round < rounds; round++) {
      for (var entrant : entrants.entrySet()) {
        Work work = entrant.getValue().call();
        long started = System.nanoTime();
        work.run();
        if (round >= 0) {
          millis
              .computeIfAbsent(entrant.getKey(), unused -> new ArrayList<>())
              .add((System.nanoTime() - started) / 1e6);
        }
      }
    }
    entrants
        .keySet()
        .forEach(
            name ->
                System.out.printf(
                    Locale.ROOT,
                    "  %-28s %11.3f ms  (%.3f to %.3f, %d rounds)%n",
                    name,
                    median(name),
                    Collections.min(times(name)),
                    Collections.max(times(name)),
                    rounds));
    entrants.clear();
    return this;
  }

  void atLeastFaster(String ours, String peer, double target) {
    double ratio = median(peer) / median(ours);
    verdict(
        "%s is %.1fx faster than %s; target %.0fx".formatted(ours, ratio, peer, target),
        ratio >= target);
  }

  void within(String ours, String floor, double target) {
    double ratio = median(ours) / median(floor);
    verdict(
        "%s takes %.2fx the time of %s; target %.2fx".formatted(ours, ratio, floor, target),
        ratio <= target);
  }

  static void verdict(String finding, boolean met) {
    System.out.println((met ? "  MET   " : "  MISS  ") + finding);
  }

  private double median(String name) {
    return Quantiles.median().compute(times(name));
  }

  private List<Double> times(String name) {
    return requireNonNull(millis.get(name), name);
  }
}
