package io.github.rbacapply.simulator;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.Step;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Plays the lines of a script, which docs/contributing/simulator.md describes, and checks every law
 * after each. A line that cannot be played changes nothing, so that any part of a script is a
 * script.
 */
final class Simulator {
  private final Consumer<String> trace;
  private final Requests requests;
  private final Set<RestartLaws> restartsChecked = new HashSet<>();
  private final Set<RestartLaws> successesChecked = new HashSet<>();

  /** {@code trace} takes a line for each request, unless it is null. */
  Simulator(Consumer<String> trace) {
    this.trace = trace;
    this.requests = new Requests(trace);
  }

  /** Returns the first violation that a script leads to. */
  static Optional<Law.Violation> replay(List<String> script) {
    try {
      new Simulator(null).play(script);
      return Optional.empty();
    } catch (Law.Violation violation) {
      return Optional.of(violation);
    }
  }

  @CanIgnoreReturnValue
  World play(List<String> script) {
    World world = World.EMPTY;
    for (String line : script) {
      world = play(world, line);
    }
    return world;
  }

  World play(World world, String line) {
    World next = move(world, Notation.words(line));
    if (!next.store().equals(world.store()) || next.calls().size() != world.calls().size()) {
      World stopped = next.stopped();
      next.calls().forEach(call -> checkRestart(new RestartLaws(stopped, call.spec())));
    }
    return next;
  }

  int restarts() {
    return restartsChecked.size();
  }

  /** Returns the requests that can come next, as lines of a script. */
  static List<String> requests(World world) {
    var lines = new ArrayList<String>();
    for (Call call : world.calls()) {
      if (call.isReading()) {
        lines.add(call.name());
      }
      call.busyLanes().forEach(lane -> lines.add(call.name() + " " + Notation.name(lane.key())));
    }
    return lines;
  }

  /** Returns the ways in which a write can go wrong next. */
  static List<String> faults(World world) {
    var lines = new ArrayList<String>();
    for (Call call : world.calls()) {
      for (Call.Lane lane : call.busyLanes()) {
        if (lane.step().orElseThrow() instanceof Step.Write) {
          EnumSet.complementOf(EnumSet.of(Requests.Fault.NONE))
              .forEach(
                  fault -> lines.add(call.name() + " " + Notation.name(lane.key()) + " " + fault));
        }
      }
    }
    return lines;
  }

  private void checkRestart(RestartLaws restart) {
    if (!restartsChecked.add(restart)) {
      return;
    }
    var lines = new ArrayList<String>();
    try {
      restart.check(new Requests(trace == null ? null : lines::add), successesChecked::add);
    } catch (Law.Violation violation) {
      if (trace != null) {
        lines.forEach(trace);
      }
      throw violation;
    }
  }

  private World move(World world, List<String> words) {
    return switch (words.get(0)) {
      case "admission" -> world.with(Webhook.valueOf(words.get(1)));
      case "given" -> given(world, words.subList(1, words.size()));
      case "foreign" -> withForeignParts(world);
      case "call" ->
          world.with(
              Call.of(words.get(1), CallSpec.parse(words.subList(2, words.size())), world.store()),
              null);
      case "tenant" -> tenant(world, words);
      default ->
          world
              .call(words.get(0))
              .filter(call -> !call.isOver())
              .map(call -> request(world, call, words))
              .orElse(world);
    };
  }

  private World given(World world, List<String> words) {
    String last = Iterables.getLast(words);
    int writes = last.startsWith("stop=") ? Integer.parseInt(last.substring("stop=".length())) : -1;
    CallSpec spec = CallSpec.parse(writes < 0 ? words : words.subList(0, words.size() - 1));
    return requests.runAlone(world, "given", spec, writes).world().stopped();
  }

  private static World withForeignParts(World world) {
    Store store = world.store();
    for (Stored old : world.store().all()) {
      String unknownField = old.key().kind().isBinding() ? "{\"future\":true}" : "";
      store =
          store.put(
              Laws.withForeignParts(old.object()),
              old.finalizers(),
              old.isTerminating(),
              unknownField);
    }
    return new World(store, world.webhook(), List.of(), Map.of(), Map.of());
  }

  private World tenant(World world, List<String> words) {
    Store after = Tenant.act(world.store(), world.webhook(), words);
    if (trace != null) {
      trace.accept(String.join(" ", words) + "  => " + after);
    }
    return after.equals(world.store())
        ? world
        : world.written(after, Notation.key(words.get(2)), null);
  }

  private World request(World world, Call call, List<String> words) {
    Call.Lane lane =
        call.busyLanes().stream()
            .filter(each -> words.size() == 1 || Notation.name(each.key()).equals(words.get(1)))
            .findFirst()
            .orElse(null);
    if (lane == null && !call.isReading()) {
      return world;
    }
    return requests
        .send(
            world,
            call,
            lane,
            words.size() > 2 ? Requests.Fault.valueOf(words.get(2)) : Requests.Fault.NONE)
        .world();
  }
}
