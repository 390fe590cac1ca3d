package io.github.rbacapply.testkit.check;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The oracle of every scenario: what the operator itself makes where nothing was before. */
final class FreshStates {
  private record Install(Sample sample, String namespace) {}

  private final Stage stage;
  private final Setup setup;
  private final Map<Release, State> idle = new HashMap<>();
  private final Map<Install, State> installed = new HashMap<>();
  private boolean acted;
  private boolean cleansUp = true;
  private @Nullable AssertionError failure;

  FreshStates(Stage stage, Setup setup) {
    this.stage = stage;
    this.setup = setup;
  }

  /** Installs each sample once. A failure here is that of every scenario, so it is remembered. */
  void learn() throws IOException {
    if (failure != null) {
      throw new AssertionError(
          "A fresh install has failed, as the first test shows: "
              + String.valueOf(failure.getMessage()).lines().findFirst().orElse(""));
    }
    try {
      for (Sample sample : setup.samples()) {
        var unused = of(sample);
      }
      if (!acted) {
        stage.failIdle("The operator wrote nothing for any sample, so nothing can be judged.");
      }
    } catch (AssertionError e) {
      failure = e;
      throw e;
    }
  }

  /** Fails where a scenario would pass only because there is nothing to get wrong. */
  void requireRbac() {
    if (installed.values().stream().allMatch(state -> state.written().isEmpty())) {
      stage.failIdle(
          "The operator wrote no role, binding or account for any sample. Give one for which it does, or leave this scenario out.");
    }
  }

  /** Fails where an edit would have nothing to change. */
  void requireDifference() throws IOException {
    State one = of(setup.samples().get(0));
    for (Sample sample : setup.samples()) {
      State other = of(sample);
      if (!stage.oracle().differences(one, other).isEmpty()
          || !stage.oracle().differences(other, one).isEmpty()) {
        return;
      }
    }
    stage.failIdle(
        "All samples grant the same. Give one that grants something else, or leave this scenario out.");
  }

  /** Returns where resources go, unless a scenario moves them. */
  String namespace() {
    return stage.namespacesOf(setup.release()).get(0);
  }

  /** Returns the state with no resource. Some operators write RBAC as they start. */
  State ofNone() {
    return requireNonNull(idle.get(setup.release()));
  }

  State of(Sample sample) throws IOException {
    return of(sample, namespace());
  }

  /** The first call for an install wipes the stage, so ask before a scenario's first step. */
  State of(Sample sample, String namespace) throws IOException {
    var install = new Install(sample, namespace);
    State state = installed.get(install);
    if (state == null) {
      state = install(setup.release(), sample, namespace);
      installed.put(install, state);
    }
    return state;
  }

  /** Wipes the stage, installs a sample, and leaves the operator running. */
  State install(Release release, Sample sample, String namespace) throws IOException {
    startAfresh(release);
    stage.create(sample, namespace);
    State state = stage.settle();
    // Every scenario rests on this state, so "nothing" is believed only after a second wait.
    if (stage.gate().writes() == 0) {
      stage.gate().noteNews();
      state = stage.settle();
    }
    stage.require(
        "The server refuses what the operator writes:", stage.gate().refusals(), List.of());
    acted |= stage.gate().writes() > 0;
    return state;
  }

  /** Leaves the operator running, with this sample as after a fresh install. */
  void reach(Sample sample) throws IOException {
    State fresh = of(sample);
    boolean inPlace =
        stage.runs(setup.release())
            && stage
                .resource()
                .filter(now -> now.sample().equals(sample) && now.namespace().equals(namespace()))
                .isPresent();
    if (!inPlace) {
      reachNone();
      stage.create(sample, namespace());
    }
    stage.require(
        "A second install of the resource differs from the first:", stage.await(fresh), List.of());
    stage.recap();
  }

  /** Leaves the operator running, with no resource. A start takes long, so it tries without one. */
  void reachNone() throws IOException {
    if (cleansUp && stage.runs(setup.release()) && stage.resource().isPresent()) {
      stage.delete();
      cleansUp = stage.await(ofNone()).isEmpty() && stage.resembles(stage.ledger.last(), ofNone());
    }
    if (!cleansUp || !stage.runs(setup.release())) {
      startAfresh(setup.release());
    }
    stage.recap();
  }

  void startAfresh(Release release) throws IOException {
    stage.wipe();
    stage.install(release);
    stage.start();
    // Any release will do as a guess at when the operator has finished starting.
    State guess = idle.getOrDefault(release, idle.get(setup.release()));
    idle.putIfAbsent(release, stage.settle(now -> guess != null && stage.resembles(now, guess)));
  }
}
