package io.github.rbacapply.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
  @ParameterizedTest(name = "to {0}")
  @CsvSource({"0, ...", "1, a...", "2, a...", "3, a😀...", "4, a😀b"})
  void shortened_keepsSurrogatePairsWhole(int length, String expected) {
    assertThat(Text.shortened("a😀b", length)).isEqualTo(expected);
  }
}
