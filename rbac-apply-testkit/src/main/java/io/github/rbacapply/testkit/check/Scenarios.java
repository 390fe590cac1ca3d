package io.github.rbacapply.testkit.check;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Ints;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.TestCluster;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The steps and the expectations of each {@link Scenario}. */
final class Scenarios {
  private static final String NOT_FRESH = "Access is not as after a fresh install:";

  private final Setup setup;
  private final Stage stage;
  private final FreshStates fresh;
  private final List<Sample> samples;
  private final Sample first;

  /** The samples that one resource is edited into, in turn. */
  private final List<Sample> life;

  Scenarios(TestCluster cluster, Setup setup) {
    this.setup = setup;
    stage = new Stage(cluster, setup);
    fresh = new FreshStates(stage, setup);
    samples = setup.samples();
    first = samples.get(0);
    boolean mayEdit =
        !setup.leftOut().keySet().containsAll(Set.of(Scenario.EDIT, Scenario.EDIT_WHILE_STOPPED));
    life = mayEdit ? samples : List.of(first);
  }

  void startControllers() {
    stage.startControllers();
  }

  /** Says why a scenario cannot be run on this operator, if it cannot. */
  Optional<String> obstacle(Scenario scenario) {
    return switch (scenario) {
      case EDIT, EDIT_WHILE_STOPPED ->
          unless(
              samples.size() > 1,
              "There is only one sample. Give a second, which grants something else.");
      case MOVE ->
          unless(
                  new Resource(stage.cluster, first, fresh.namespace()).isNamespaced(),
                  "The resource is cluster-scoped.")
              .or(
                  () ->
                      unless(
                          stage.namespacesOf(setup.release()).size() > 1,
                          "The operator's rights reach only its own namespace."));
      case CONFINED ->
          unless(
              setup.confined().isPresent() || stage.isConfined(setup.release()),
              "The manifests are cluster-wide. Give confinedBy those that limit the operator to some namespaces.");
      case UPGRADE ->
          unless(
              setup.earlier().isPresent(),
              "There is no earlier release. Give one to upgradedFrom.");
      default -> Optional.empty();
    };
  }

  private static Optional<String> unless(boolean fine, String obstacle) {
    return fine ? Optional.empty() : Optional.of(obstacle);
  }

  void run(Scenario scenario) throws IOException {
    boolean passed = false;
    try {
      fresh.learn();
      if (!EnumSet.of(Scenario.ELSEWHERE, Scenario.DELETE, Scenario.CONFINED).contains(scenario)) {
        fresh.requireRbac();
      }
      switch (scenario) {
        case RESTART -> restart();
        case EDIT -> edit(false);
        case EDIT_WHILE_STOPPED -> edit(true);
        case TAMPER -> new Tampering(stage, fresh).run(samples);
        case ELSEWHERE -> elsewhere();
        case MOVE -> move();
        case CRASH -> crash();
        case DELETE -> delete();
        case CONFINED -> confined();
        case UPGRADE -> upgrade();
      }
      passed = true;
    } finally {
      if (!passed) {
        close();
      }
    }
  }

  /** Takes the resource through its life once, and returns whether the operator acted on it. */
  boolean live() throws IOException {
    fresh.startAfresh(setup.release());
    if (!new Resource(stage.cluster, first, fresh.namespace()).isAcceptable()) {
      return false;
    }
    stage.create(first, fresh.namespace());
    boolean acted = !stage.settle().equals(fresh.ofNone());
    for (Sample next : life.subList(1, life.size())) {
      stage.edit(next);
      acted |= !stage.settle().equals(fresh.ofNone());
    }
    stage.delete();
    var unused = stage.await(fresh.ofNone());
    return acted;
  }

  /** Leaves the cluster as it was. Another scenario may follow. */
  void close() throws IOException {
    stage.wipe();
    stage.uninstall();
  }

  private void restart() throws IOException {
    for (Sample sample : Lists.reverse(samples)) {
      fresh.reach(sample);
      State before = stage.ledger.last();
      var unused = stage.ledger.takeMoments();
      stage.stop();
      stage.start();
      State after = stage.settle();
      stage.require(
          "A restart changed RBAC:",
          Oracle.changes(before, after),
          KnownFault.GROWING_SUBJECTS.when(after.repeatedSubjects() > before.repeatedSubjects()));
      for (Ledger.Moment moment : stage.ledger.takeMoments()) {
        stage.require(
            "A restart changed RBAC for a while, by " + moment.cause() + ":",
            Oracle.changes(before, moment.state()),
            List.of());
      }
    }
  }

  private void edit(boolean stopped) throws IOException {
    fresh.requireDifference();
    for (int i = 0; i < samples.size(); i++) {
      for (Sample other : samples.subList(i + 1, samples.size())) {
        fresh.reach(samples.get(i));
        edit(other, stopped);
        edit(samples.get(i), stopped);
      }
    }
  }

  private void edit(Sample next, boolean stopped) throws IOException {
    State before = stage.ledger.last();
    State after = fresh.of(next);
    var unused = stage.ledger.takeMoments();
    if (stopped) {
      stage.stop();
    }
    stage.edit(next);
    if (stopped) {
      stage.start();
    }
    expect(after);
    for (Ledger.Moment moment : stage.ledger.takeMoments()) {
      stage.require(
          "On the way, after " + moment.cause() + ":",
          stage.oracle().gapsAndExcess(moment.state(), before, after),
          List.of());
    }
  }

  /** The operator is never in the namespace of its manifests, so any install shows this. */
  private void elsewhere() throws IOException {
    stage.require(
        "The manifests bind an account that they do not have:",
        setup.release().misplacedAccounts(),
        KnownFault.NAMESPACE_OVERRIDE.when(true));
    for (Sample sample : samples) {
      fresh.reach(sample);
      requireBoundAccounts();
    }
  }

  private void requireBoundAccounts() {
    State state = stage.ledger.last();
    Map<Subject, ObjectKey> absent = stage.oracle().absentAccounts(state, this::exists);
    Set<String> accounts =
        state.over(stage.ledger.base()).keySet().stream()
            .filter(key -> key.kind() == Kind.SERVICE_ACCOUNT)
            .map(ObjectKey::name)
            .collect(toSet());
    stage.require(
        "The operator has bound an account that does not exist. If its users make it, put it in the sample's file:",
        absent.entrySet().stream()
            .map(each -> each.getValue() + " names " + each.getKey())
            .toList(),
        KnownFault.NAMESPACE_OVERRIDE.when(
            absent.keySet().stream().map(Subject::name).anyMatch(accounts::contains)));
  }

  private boolean exists(String namespace) {
    String path = "/api/v1/namespaces/" + UrlEscapers.urlPathSegmentEscaper().escape(namespace);
    return Clients.send(stage.cluster.admin(), "GET", path, null).code() == 200;
  }

  private void move() throws IOException {
    List<String> namespaces = stage.namespacesOf(setup.release());

    // The sample with the most objects has the most to leave behind.
    Sample sample = first;
    for (Sample each : samples) {
      sample = fresh.of(each).written().size() > fresh.of(sample).written().size() ? each : sample;
    }
    State there = fresh.of(sample, namespaces.get(1));
    fresh.reach(sample);
    stage.stop();
    stage.delete();
    stage.create(sample, namespaces.get(1));
    stage.start();
    List<String> problems = stage.await(there);
    stage.require(
        NOT_FRESH,
        problems,
        KnownFault.MOVED_INSTANCE.when(
            Oracle.bindings(stage.ledger.last())
                .filter(binding -> there.written().containsKey(binding.key()))
                .flatMap(binding -> binding.subjects().stream())
                .anyMatch(subject -> subject.namespace().equals(namespaces.get(0)))));
  }

  /**
   * Each round takes the resource through its life, and stops the operator at the same write of
   * each step. The first round counts the writes. A stop after the last is only a restart.
   */
  private void crash() throws IOException {
    var writes = new int[life.size() + 1];
    for (int write = 0; write == 0 || write < Ints.max(writes); write++) {
      fresh.reachNone();
      for (int step = 0; step < writes.length; step++) {
        stage.gate().shutAfterWrite(write < writes[step] ? write : 0);
        takeStep(step, fresh.namespace());
        State expected = step < life.size() ? fresh.of(life.get(step)) : fresh.ofNone();
        List<String> problems = stage.await(expected);
        stage.gate().shutAfterWrite(0);
        if (stage.gate().isShut()) {
          stage.stop();
          stage.start();
          problems = stage.await(expected);
        }
        stage.require(NOT_FRESH, problems, List.of());
        writes[step] = write == 0 ? stage.gate().writes() : writes[step];
      }
    }
  }

  /** A life is the first sample, an edit into each of the others, and a deletion. */
  private void takeStep(int step, String namespace) {
    if (step == 0) {
      stage.create(first, namespace);
    } else if (step < life.size()) {
      stage.edit(life.get(step));
    } else {
      stage.delete();
    }
  }

  private void delete() throws IOException {
    for (Sample sample : samples) {
      fresh.reach(sample);
      stage.delete();
      stage.require("The deletion did not finish:", stage.await(fresh.ofNone()), List.of());
    }
  }

  private void confined() throws IOException {
    Release release = setup.confined().orElse(setup.release());
    fresh.startAfresh(release);
    State idle = stage.ledger.last();
    int writes = 0;
    for (int step = 0; step < life.size(); step++) {
      takeStep(step, stage.namespacesOf(release).get(0));
      // A confined operator may grant less, so the usual state is only a guess at when it is done.
      State guess = fresh.of(life.get(step));
      var unused = stage.settle(now -> stage.gate().writes() > 0 && stage.resembles(now, guess));
      writes += stage.gate().writes();
      requireBoundAccounts();
    }
    if (writes == 0) {
      stage.failIdle("The confined operator wrote nothing for any sample.");
    }
    stage.delete();
    stage.require("The deletion did not finish:", stage.await(idle), List.of());
  }

  private void upgrade() throws IOException {
    Release earlier = setup.earlier().orElseThrow();
    State old = fresh.install(earlier, first, fresh.namespace());
    if (stage.gate().writes() == 0) {
      stage.failIdle("The earlier release wrote nothing for the first sample.");
    }
    for (Release next : List.of(setup.release(), earlier)) {
      State expected = next.equals(earlier) ? old : fresh.of(first);
      stage.stop();
      stage.install(next);
      stage.start();
      // The state may be right already, and this release has yet to show that it leaves it so.
      var unused = stage.settle();
      expect(expected);
    }
  }

  private void expect(State state) {
    stage.require(NOT_FRESH, stage.await(state), List.of());
  }
}
