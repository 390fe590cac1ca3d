package io.github.rbacapply.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Scripts that once broke a law, or that do when a known fault is put back. */
class ReplayTest {
  static List<String> scripts() throws IOException {
    return Splitter.on("\n\n")
        .splitToList(
            Resources.toString(Resources.getResource("simulator/scripts.txt"), UTF_8)
                .replace("\r", ""));
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void breaksNoLaw(String text) {
    assertThat(Simulator.replay(text.lines().filter(line -> !line.startsWith("#")).toList()))
        .as(text)
        .isEmpty();
  }
}
