package io.github.rbacapply.simulator;

import io.github.rbacapply.model.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Cuts a failing script down to one in which no line and no word can be spared. */
final class Shrinker {
  private Shrinker() {}

  /** Returns the shrunk script, followed by what happens in it as comments. */
  static String explain(List<String> failing, Law law) {
    List<String> script = shrink(failing, law);
    var lines = new ArrayList<>(script);
    try {
      new Simulator(line -> lines.add("# " + line)).play(script);
    } catch (Law.Violation violation) {
      lines.add("# " + violation.getMessage());
    }
    return String.join("\n", lines);
  }

  static List<String> shrink(List<String> script, Law law) {
    return smaller(script)
        .filter(candidate -> breaks(candidate, law))
        .findFirst()
        .map(candidate -> shrink(candidate, law))
        .orElse(script);
  }

  private static Stream<List<String>> smaller(List<String> script) {
    var candidates = new ArrayList<List<String>>();
    for (String actor : List.of("A", "B")) {
      candidates.add(
          script.stream().filter(line -> !Notation.words(line).get(0).equals(actor)).toList());
    }
    for (int i = script.size() - 1; i >= 0; i--) {
      candidates.add(replacing(script, i, List.of()));
    }
    for (int i = 0; i < script.size(); i++) {
      List<String> words = Notation.words(script.get(i));
      int firstOptional =
          words.get(0).equals("call") ? 3 : words.get(0).equals("given") ? 2 : words.size();
      for (int w = firstOptional; w < words.size(); w++) {
        candidates.add(
            replacing(script, i, List.of(String.join(" ", replacing(words, w, List.of())))));
      }
    }
    return candidates.stream().filter(candidate -> !candidate.equals(script));
  }

  private static List<String> replacing(List<String> all, int index, List<String> with) {
    var result = new ArrayList<>(all);
    result.remove(index);
    result.addAll(index, with);
    return result;
  }

  private static boolean breaks(List<String> script, Law law) {
    try {
      return Simulator.replay(script).filter(violation -> violation.law == law).isPresent();
    } catch (InvalidInputException noLongerACall) {
      return false;
    }
  }
}
