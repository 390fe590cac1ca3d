package io.github.rbacapply.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FuzzTest {
  private static final List<String> SEEDS =
      List.of(
          Samples.YAML,
          Samples.ROLE_JSON + "\n" + Samples.BINDING_JSON,
          "apiVersion: v1\nkind: List\nitems:\n"
              + Samples.item(Samples.ROLE_YAML.replace("rules:", "rules: &a")));
  private static final List<String> TOKENS =
      List.of(
          "\n",
          "\n  ",
          "\n---\n",
          "\n...\n",
          "\n%YAML 1.1\n",
          "\n%TAG ! %\n",
          "- ",
          ": ",
          "? ",
          ",",
          "[",
          "]",
          "{",
          "}",
          "{{",
          "\"",
          "'",
          "\\",
          "\\u",
          "\\U",
          "\\x",
          "&a ",
          "*a ",
          "<<: ",
          "! ",
          "!!str ",
          "!<%> ",
          "|",
          ">9",
          "#",
          "~",
          "null",
          "List",
          "\t",
          "\r",
          "\0",
          "\033",
          "\uFEFF",
          "\uD83D",
          "🙂",
          "%s");

  @Test
  void parse_mutatedText_returnsOrRefusesWithAPlace() {
    var random = new Random(Long.getLong("fuzz.seed", 1));
    int rounds = Integer.getInteger("fuzz.rounds", 10_000);
    int accepted = 0;
    for (int round = 0; round < rounds; round++) {
      String text = mutated(random);
      Bundle bundle;
      try {
        bundle = Manifests.parse(text).bundle();
      } catch (InvalidInputException e) {
        assertThat(e.problems())
            .as(text)
            .isNotEmpty()
            .allMatch(problem -> problem.matches("<text>:[1-9]\\d*: \\P{Cc}+"));
        continue;
      } catch (RuntimeException e) {
        throw new AssertionError(text, e);
      }
      assertThat(Manifests.parse(Manifests.toYaml(bundle)).bundle()).as(text).isEqualTo(bundle);
      accepted++;
    }
    assertThat(accepted).isBetween(rounds / 50, rounds / 2);
  }

  private static String mutated(Random random) {
    var text = new StringBuilder(SEEDS.get(random.nextInt(SEEDS.size())));
    for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
      int start = random.nextInt(text.length());
      int end = Math.min(text.length(), start + random.nextInt(20));
      String token = TOKENS.get(random.nextInt(TOKENS.size()));
      switch (random.nextInt(6)) {
        case 0 -> text.delete(start, end);
        case 1 -> text.insert(random.nextInt(text.length()), text.substring(start, end));
        case 2 -> text.replace(start, end, token);
        case 3 -> text.setLength(start);
        default -> text.insert(start, token);
      }
    }
    return text.toString();
  }
}
