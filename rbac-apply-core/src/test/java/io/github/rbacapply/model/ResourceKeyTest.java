package io.github.rbacapply.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResourceKeyTest {
  @ParameterizedTest
  @CsvSource({
    "example.com, Agent, team-a, main, Agent.example.com/team-a/main",
    "example.com, Log-Agent, team-a, main, Log-Agent.example.com/team-a/main",
    "'', ConfigMap, team-a, a.b, ConfigMap/team-a/a.b",
    "example.com, Fleet, '', main, Fleet.example.com//main"
  })
  void owner_namesTheKind_andLeadsBack(
      String group, String kind, String namespace, String name, String instance) {
    var key = new ResourceKey(group, kind, namespace, name);
    assertThat(Owner.forResource("op", key)).isEqualTo(Owner.of("op", instance));
    assertThat(Owner.of("op", instance).resource()).contains(key);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "main",
        "team-a/main",
        "team-a/b/main",
        "Agent/a/",
        "Agent/a/b/c",
        "Agent./a/b",
        "An Agent/a/b",
        "/a/b",
        "aB/a/b"
      })
  void otherInstances_leadNowhere(String instance) {
    assertThat(Owner.of("op", instance).resource()).isEmpty();
  }

  @Test
  void lowerCaseKind_isRefused_withTheWayOut() {
    assertThatThrownBy(() -> new ResourceKey("example.com", "agent", "ns", "a"))
        .hasMessageContainingAll("\"agent\"", "capital letter", "Owner.of");
  }

  @Test
  void versionInPlaceOfTheGroup_isRefused() {
    assertThatThrownBy(() -> new ResourceKey("example.com/v1", "Agent", "ns", "a"))
        .hasMessageContaining("without the version");
  }
}
