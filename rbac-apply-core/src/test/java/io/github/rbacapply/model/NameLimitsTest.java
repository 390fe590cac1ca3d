package io.github.rbacapply.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each limit is the server's: the last value that it accepts, and the first that it refuses. */
class NameLimitsTest {
  private static final Role ROLE = Role.of(ObjectKey.clusterRole("r"));

  private static RbacObject with(String part, int length) {
    String text = "a".repeat(length);
    return switch (part) {
      case "namespace" -> Account.of(text, "a");
      case "account name" -> Account.of("ns", text);
      case "label value" -> ROLE.withMetadata(Metadata.NONE.withLabel("k", text));
      case "label name" -> ROLE.withMetadata(Metadata.NONE.withLabel("example.com/" + text, ""));
      case "label prefix" -> ROLE.withMetadata(Metadata.NONE.withLabel(text + "/k", ""));
      case "annotations" -> ROLE.withMetadata(Metadata.NONE.withAnnotation("k", text.substring(1)));
      default -> throw new IllegalArgumentException(part);
    };
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      namespace    | 63
      account name | 253
      label value  | 63
      label name   | 63
      label prefix | 253
      annotations  | 262144
      """)
  void longest_isAcceptedAndOneMoreIsNot(String part, int longest) {
    assertThat(Bundle.of(with(part, longest)).objects()).hasSize(1);
    assertThatThrownBy(() -> Bundle.of(with(part, longest + 1)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(String.valueOf(part.equals("label prefix") ? "DNS prefix" : longest));
  }
}
