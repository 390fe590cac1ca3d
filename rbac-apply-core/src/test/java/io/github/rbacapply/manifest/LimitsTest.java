package io.github.rbacapply.manifest;

import static io.github.rbacapply.manifest.Samples.edited;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.github.rbacapply.model.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitsTest {
  private static final String LONG_VALUE = "4 MiB for one key or value";
  private static final String LONG_LINES = "less if several lines are very long";

  /** Reads each file and prints the outcome, in a JVM whose heap the test chooses. */
  static final class Child {
    private Child() {}

    public static void main(String[] files) {
      for (String file : files) {
        try {
          Manifests manifests = Manifests.read(Path.of(file));
          System.out.println(manifests + " " + Manifests.toYaml(manifests.bundle()).length());
        } catch (InvalidInputException e) {
          System.out.println(Iterables.getLast(e.problems()));
        }
      }
    }
  }

  private record Case(String outcome, Supplier<String> text) {}

  private static String numbered(int count, String before, String after) {
    return IntStream.range(0, count).mapToObj(i -> before + i + after).collect(joining());
  }

  /** Returns a plain scalar of 2 MiB, folded into short lines. */
  private static String foldedValue() {
    return ("x".repeat(1023) + "\n    ").repeat(2 << 10) + "x";
  }

  private static String secrets(int count) {
    String data = "A".repeat((1 << 20) / 3 * 4 + 4);
    return numbered(
        count,
        "---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: s",
        "\ndata:\n  full: " + data + "\n");
  }

  private static String other(String fields) {
    return "{" + fields + "\"apiVersion\":\"a.b/v1\",\"kind\":\"A\"}";
  }

  private static String bomb() {
    return "a0: &a0 [x]\n"
        + IntStream.range(1, 40)
            .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1))
            .collect(joining());
  }

  private static String manyLargeRoles() {
    String names = "[" + numbered(10_000, "\"€-", "\",") + "\"tls\"]";
    return IntStream.range(0, 200)
        .mapToObj(i -> Samples.ROLE_JSON.replace("reader", "r" + i).replace("[\"tls\"]", names))
        .collect(joining());
  }

  @Test
  void read_hugeInputInASmallHeap_isReadOrRefused(@TempDir Path folder) throws Exception {
    String thousands = "[" + numbered(5_000, "x", ",") + "]";
    List<Case> cases =
        List.of(
            new Case("limit of 24 MiB", () -> "#\n".repeat(13 << 20)),
            new Case(LONG_VALUE, () -> "a: " + "x".repeat(5 << 20)),
            new Case(
                LONG_VALUE, () -> "\uFEFFa: €\n" + (" " + "x# ".repeat(333) + "\n").repeat(24_000)),
            new Case("5 MiB with its comments", () -> "# x\n".repeat(3 << 19) + "a: b"),
            new Case(LONG_VALUE, () -> "a: |\n €\n" + " # x\n".repeat(1 << 20)),
            new Case(LONG_VALUE, () -> "a: \"€" + " # x\n".repeat(1 << 20) + "\""),
            new Case(LONG_VALUE, () -> "a: '€" + "\n".repeat(5 << 20) + "'"),
            new Case(
                LONG_VALUE, () -> Samples.ROLE_JSON.replace("tls", "€" + "x".repeat(24_000_000))),
            new Case(LONG_VALUE, () -> "{\"" + "x".repeat(5 << 20) + "\": 1}"),
            new Case(
                "4 MiB of text in one object",
                () -> edited("[tls]", "[" + numbered(3, foldedValue(), ",") + "]")),
            new Case(
                "11 objects",
                () ->
                    IntStream.range(0, 11)
                        .mapToObj(i -> Samples.ROLE_YAML.replace("reader", "r" + i))
                        .map(role -> role.replace("tls", "€" + foldedValue()))
                        .collect(joining("---\n"))),
            new Case("passed over {Secret=1}", () -> secrets(1)),
            new Case(LONG_LINES, () -> secrets(10)),
            new Case(LONG_LINES, () -> ("- " + "x".repeat(3 << 20) + "\r").repeat(7)),
            new Case(LONG_LINES, () -> ("#" + " x,".repeat(1 << 20) + "\n---\n").repeat(7)),
            new Case(LONG_VALUE, () -> "{\"a\": \"" + "x\\n".repeat(8_000_000)),
            new Case(
                "passed over {A=1}",
                () -> other(numbered(499_000, "\"é€-some-key-", "\":\"€-and-then-its-value\","))),
            new Case(
                "passed over {A=1}",
                () -> other("\"€-one-key-again\":\"€-and-then-its-value\",".repeat(499_000))),
            new Case(
                "passed over {A=1}",
                () -> other(numbered(499_000, "\"€-one-key-again\":\"€-another-value-", "\","))),
            new Case("200 levels", () -> "[".repeat(100_000)),
            new Case("200 levels", () -> "{\"a\":".repeat(100_000)),
            new Case(
                "200 levels",
                () ->
                    "- &a []\n"
                        + IntStream.range(0, 300)
                            .mapToObj(i -> "- &b [*a]\n- &a [*b]\n")
                            .collect(joining())),
            new Case("repeated by aliases", LimitsTest::bomb),
            new Case(
                "repeated by aliases",
                () -> "- &a " + "x".repeat(100_000) + "\n" + "- *a\n".repeat(100_000)),
            new Case("100000 anchors", () -> numbered(100_001, "- &a", " x\n")),
            new Case(
                "100000 objects",
                () -> "[" + "{\"apiVersion\":\"a.b/v1\",\"kind\":\"A\"},".repeat(100_000) + "{}]"),
            new Case(
                "1000000 keys and values",
                () -> "{" + numbered(501_000, "\"é€-some-key-", "\":\"€-and-then-its-value\",")),
            new Case("1000000 keys and values", LimitsTest::manyLargeRoles),
            new Case(
                "1000000 keys and values", () -> "{\"€\":[" + "{\"a\":\"b\"},".repeat(2_000_000)),
            new Case(
                "in one object",
                () -> Samples.ROLE_JSON.replace("[\"tls\"", "[" + "0,".repeat(400_000) + "0")),
            new Case(
                "2 objects",
                () ->
                    edited("[tls]", thousands)
                        .replace("[secrets]", thousands)
                        .replace("[\"\"]", thousands)));
    var command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName()));
    for (Case hostile : cases) {
      command.add(
          Files.writeString(folder.resolve(command.size() + ".yaml"), hostile.text().get())
              .toString());
    }

    Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);

    assertThat(child.waitFor()).as(output).isZero();
    assertThat(output.lines().filter(line -> !line.startsWith("Picked up")).toList())
        .zipSatisfy(cases, (line, hostile) -> assertThat(line).contains(hostile.outcome()));
  }
}
