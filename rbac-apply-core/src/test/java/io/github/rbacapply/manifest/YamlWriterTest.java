package io.github.rbacapply.manifest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlWriterTest {
  private static final List<String> PIECES =
      List.of(
          "a",
          "y",
          "No",
          "null",
          "~",
          "0123",
          "1e3",
          "12:30",
          "<<",
          "=",
          "*",
          "&a",
          "!",
          "-",
          "---",
          ":",
          ": ",
          " #",
          " ",
          "\n",
          "\r",
          "\t",
          "\0",
          "\033[2J",
          "\177",
          "\u0085",
          "\u00a0",
          "\u2028",
          "\u202e",
          "\uFEFF",
          "\uFFFF",
          "\"",
          "'",
          "\\",
          "{{",
          "}}",
          "[",
          ",",
          "|",
          "é",
          "🙂",
          "\uDB40\uDC01");

  @Test
  void toYaml_anyText_readsBackEqualAndIsSafeToPrint() {
    var random = new Random(1);
    Supplier<String> text =
        () ->
            random
                .ints(1 + random.nextInt(3), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining());
    for (int round = 0; round < 500; round++) {
      var metadata =
          new Metadata(
              Map.of("on", "", "1", "1.10"),
              Map.of("n", text.get()),
              Set.of(
                  new OwnerReference(
                      "v1",
                      "Pod",
                      text.get(),
                      text.get(),
                      random.nextBoolean(),
                      random.nextBoolean())));
      var selector =
          new Selector(
              Map.of("y", "true"),
              Set.of(new Selector.Requirement("k", "NotIn", Set.of("no", ""))));
      Bundle bundle =
          Bundle.of(
              new Account(
                  ObjectKey.account("0123", "no"),
                  metadata,
                  random.nextBoolean(),
                  Set.of(text.get()),
                  Set.of(text.get())),
              new Role(
                  ObjectKey.clusterRole(text.get()),
                  metadata,
                  Set.of(Rule.onUrl(text.get(), "get")),
                  Set.of(selector, new Selector(Map.of(), Set.of()))),
              Role.of(
                  ObjectKey.role("", text.get()),
                  new Rule(
                      Set.of(text.get()),
                      Set.of(""),
                      Set.of(text.get()),
                      Set.of("", text.get()),
                      Set.of())),
              Binding.of(
                  ObjectKey.clusterRoleBinding(text.get()),
                  RoleRef.clusterRole(text.get()),
                  Subject.user(text.get()),
                  Subject.group(text.get()),
                  Subject.account("", "y")));

      String yaml = Manifests.toYaml(bundle);

      assertThat(Manifests.read(Samples.stream(yaml), "out").bundle()).as(yaml).isEqualTo(bundle);
      assertThat(yaml).doesNotContainPattern("[\\p{Cc}\\p{Cf}\\p{Zl}&&[^\n]]");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "y",
        "N",
        "yes",
        "Off",
        "TRUE",
        "null",
        "~",
        "0123",
        "1e3",
        "12:30",
        ".inf",
        "2024-01-02",
        "<<",
        "=",
        "*",
        "a:"
      })
  void toYaml_whatYaml11WouldConvert_isQuoted(String name) {
    assertThat(Manifests.toYaml(Bundle.of(Role.of(ObjectKey.clusterRole(name)))))
        .contains("name: \"" + name + "\"\n");
  }

  @Test
  void toYaml_emptyListsAndLiteralVariables_readBackWithoutWarnings() {
    Bundle bundle =
        Bundle.of(
            Role.of(ObjectKey.clusterRole("${a}")),
            Binding.of(ObjectKey.clusterRoleBinding("$(b)"), RoleRef.clusterRole("${a}")));

    String yaml = Manifests.toYaml(bundle);

    assertThat(yaml).contains("\nrules: []\n", "\nsubjects: []\n");
    assertThat(Manifests.parse(yaml).bundle()).isEqualTo(bundle);
    assertThat(Manifests.parse(yaml).warnings()).isEmpty();
  }

  @Test
  void toYaml_rulesInEitherOrder_giveOneText() {
    Rule pods = Rule.onResource("", "pods", "list", "get");
    Rule metrics = Rule.onUrl("/metrics", "get");
    ObjectKey key = ObjectKey.clusterRole("system:a");

    assertThat(List.of(Role.of(key, pods, metrics), Role.of(key, metrics, pods)))
        .map(role -> Manifests.toYaml(Bundle.of(role)))
        .containsOnly(
            """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata:
          name: system:a
        rules:
        - apiGroups:
          - ""
          resources:
          - pods
          verbs:
          - get
          - list
        - nonResourceURLs:
          - /metrics
          verbs:
          - get
        """);
  }
}
