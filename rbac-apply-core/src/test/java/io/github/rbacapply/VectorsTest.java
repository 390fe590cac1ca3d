package io.github.rbacapply;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.fixtures.vectors.Runner;
import io.github.rbacapply.fixtures.vectors.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the pure code to docs/semantics.md. */
class VectorsTest {
  private static final Pattern RULE = Pattern.compile("(?m)^\\*\\*(\\d+\\.\\d+) ");

  static Stream<Vector> pureVectors() throws IOException {
    return Vector.all().stream()
        .filter(vector -> !vector.json().has("needsServer") && !vector.isCall());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pureVectors")
  void vector_withNoCluster_givesTheExpectedResult(Vector vector) {
    Runner.run(vector);
  }

  @Test
  void everyRuleHasAVector_andEveryVectorARule() throws IOException {
    List<String> rules =
        RULE.matcher(Files.readString(Vector.DOCS.resolve("semantics.md")))
            .results()
            .map(match -> match.group(1))
            .toList();

    assertThat(rules)
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            Vector.all().stream().map(Vector::rule).collect(toSet()));
  }
}
