package io.github.rbacapply.merge;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.github.rbacapply.client.OfficialModels;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What one change says about itself. */
class ChangeTest {
  private static final Binding ANN = binding("ns", "b", "r", "ann");

  private static Failure refusal(Binding binding) {
    Policy never = Policy.defaults().ownedBy(Owner.of("op")).with(Adoption.NEVER);
    return Merge.object(binding, Stored.of(binding), never).refusal().orElseThrow();
  }

  private static Role role(String form) {
    return new Role(
        ObjectKey.clusterRole("r"),
        Metadata.NONE,
        form.contains("rules") ? Set.of(Rule.onResource("", "pods", "get")) : Set.of(),
        form.contains("aggregated") ? Set.of(Selector.of("k", "v")) : Set.of());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      rules            | 0
      empty            | 0
      aggregated rules | 1
      """)
  void aggregatedRole_keepsOnlyTheControlPlanesRules(String actual, int rules) {
    assertThat(
            ((Role)
                    Merge.object(role("aggregated"), Stored.of(role(actual)), Policy.defaults())
                        .after()
                        .orElseThrow())
                .rules())
        .hasSize(rules);
  }

  @Test
  void rulesBesideSelectors_areNotedUnlessTheRoleHasThem() {
    Role both = role("aggregated rules");
    assertThat(Merge.object(both, null, Policy.defaults()).notes())
        .singleElement()
        .asString()
        .contains("are not written");
    assertThat(Merge.object(both, Stored.of(both), Policy.defaults()).notes()).isEmpty();
  }

  @Test
  void storedRepeats_areCounted() {
    JsonObject json = ObjectWriter.write(ANN, "");
    json.getAsJsonArray("subjects").add(json.getAsJsonArray("subjects").get(0));
    assertThat(Merge.object(ANN, ObjectReader.read(Kind.ROLE_BINDING, json), Policy.defaults()))
        .hasToString("update RoleBinding/ns/b (repeated subjects dropped: 1)");
  }

  @Test
  void annotationsAtTheServersLimit_fitOnlyWithoutARecord() {
    Binding full = ANN.withMetadata(Metadata.NONE.withAnnotation("k", "v".repeat(262_143)));
    assertThat(Merge.object(full, null, Policy.defaults()).action()).isEqualTo(Action.CREATE);
    assertThat(
            Merge.object(full, null, Policy.defaults().ownedBy(Owner.of("op")))
                .refusal()
                .map(Failure::reason))
        .contains(Reason.TOO_LARGE);
  }

  static Stream<Metadata> marks() {
    return Stream.of(
        Metadata.NONE.withLabel("owner.rbacapply.github.io/x", ""),
        Metadata.NONE.withAnnotation("rbacapply.github.io/ownership", "{}"));
  }

  @ParameterizedTest
  @MethodSource("marks")
  void markInDesiredInput_isIgnoredEvenAlone(Metadata mark) {
    assertThat(Merge.object(ANN.withMetadata(mark), null, Policy.defaults()).after()).contains(ANN);
  }

  @Test
  void failure_isAValue() {
    Failure other = refusal(binding("ns", "other", "r", "ann"));
    assertThat(refusal(ANN)).isEqualTo(refusal(ANN)).hasSameHashCodeAs(refusal(ANN));
    assertThat(refusal(ANN)).isNotEqualTo(other).doesNotHaveSameHashCodeAs(other);
    assertThat(refusal(ANN).toString()).startsWith("CONFLICT: RoleBinding/ns/b exists already");
  }

  @Test
  void merged_printsItsChange() {
    var account = new V1ServiceAccount().metadata(new V1ObjectMeta().namespace("ns").name("a"));
    assertThat(OfficialModels.merge(account, null)).hasToString("create ServiceAccount/ns/a");
  }
}
