package io.github.rbacapply.testkit.check;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The steps that a scenario has taken, and the failure that tells them. Thread-safe. */
final class Story {
  private static final int MOST_PROBLEMS = 12;
  private static final int MOST_STEPS = 200;

  private final List<String> steps = new CopyOnWriteArrayList<>();

  void step(String step) {
    steps.add("  " + step);
  }

  void write(String request) {
    steps.add("    It sends: " + request);
  }

  void clear() {
    steps.clear();
  }

  String tell(String heading, List<String> problems, List<String> diagnosis) {
    var lines = new ArrayList<>(List.of(heading));
    problems.stream()
        .limit(MOST_PROBLEMS)
        .flatMap(String::lines)
        .forEach(line -> lines.add("  " + line));
    if (problems.size() > MOST_PROBLEMS) {
      lines.add("  And " + (problems.size() - MOST_PROBLEMS) + " more.");
    }
    lines.addAll(diagnosis);
    lines.add("The steps were:");
    List<String> all = List.copyOf(steps);
    int left = Math.max(0, all.size() - MOST_STEPS);
    lines.addAll(all.subList(0, all.size() - left));
    if (left > 0) {
      lines.add("  And " + left + " more.");
    }
    return lines.stream().map(Text::printable).collect(joining("\n"));
  }
}
