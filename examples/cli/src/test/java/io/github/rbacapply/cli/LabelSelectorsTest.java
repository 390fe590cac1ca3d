package io.github.rbacapply.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.InvalidInputException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelSelectorsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      example.com/app=web              | true
      example.com/app == web , tier=a  | true
      example.com/app=web,tier=b       | false
      tier=a,tier=b                    | false
      tier!=a                          | false
      tier!=b,absent!=b                | true
      tier in (b, a),example.com/app   | true
      tier in(b,c)                     | false
      tier notin (a,b)                 | false
      tier notin (b,c),empty in (x,)   | true
      empty=                           | true
      tier=                            | false
      absent                           | false
      !absent                          | true
      ! tier                           | false
      """)
  void parse_selectsAsKubectlDoes(String text, boolean matches) {
    var labels = Map.of("example.com/app", "web", "tier", "a", "empty", "");
    assertThat(LabelSelectors.parse(text).matches(labels)).isEqualTo(matches);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " ",
        "a=b,",
        ",",
        "=b",
        "a=b=c",
        "a b",
        "a in b",
        "a in (b",
        "!a=b",
        "a>1",
        "a in (b c)",
        "!a"
      })
  void takingOver_malformedOrMatchingStrangers_isRefused(String text) {
    assertThatThrownBy(() -> LabelSelectors.takingOver(text))
        .isInstanceOf(InvalidInputException.class);
  }
}
