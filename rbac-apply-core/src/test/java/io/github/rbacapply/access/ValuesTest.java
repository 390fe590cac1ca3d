package io.github.rbacapply.access;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What callers read from requests, decisions, changes and findings. */
class ValuesTest {
  private static final AccessRequest GET =
      AccessRequest.to("get").onResource("apps", "deployments/scale");
  private static final Role PODS = reader("ns", "pods", "pods");
  private static final Finding ABSENT =
      Finding.of(Finding.Code.ROLE_ABSENT, PODS.key(), "Cause.", "Fix.");

  @Test
  void request_keepsEachPart() {
    AccessRequest request = GET.in("ns").named("web");
    assertThat(
            List.of(
                request.verb(),
                request.apiGroup(),
                request.resource(),
                request.namespace(),
                request.name()))
        .containsExactly("get", "apps", "deployments/scale", "ns", "web");
    assertThat(request).hasToString("get deployments.apps/scale named web in namespace ns");
    assertThat(AccessRequest.to("get").onUrl("/metrics").url()).isEqualTo("/metrics");
    assertThat(AccessRequest.to("get").onUrl("/metrics")).hasToString("get /metrics");
  }

  static Stream<Arguments> equalThenDifferent() {
    Finding same = Finding.of(Finding.Code.ROLE_ABSENT, PODS.key(), "Cause.", "Fix.");
    return Stream.of(
        arguments(
            "requests", GET.in("a").named("n"), GET.named("n").in("a"), GET.in("b").named("n")),
        arguments(
            "findings",
            ABSENT,
            same,
            Finding.of(ABSENT.code(), PODS.key(), "Cause.", "Fix.", List.copyOf(PODS.rules()))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("equalThenDifferent")
  void equality_isByContent(String name, Object value, Object same, Object other) {
    assertThat(value).isEqualTo(same).hasSameHashCodeAs(same);
    assertThat(value).isNotEqualTo(other).doesNotHaveSameHashCodeAs(other);
  }

  @Test
  void finding_printsSeverityCodeObjectCauseAndFix() {
    assertThat(ABSENT).hasToString("warning [role-absent] Role/ns/pods: Cause. Fix.");
    assertThat(List.of(ABSENT.message(), ABSENT.fix())).containsExactly("Cause.", "Fix.");
    assertThat(Finding.of(Finding.Code.NOTHING_TO_MOVE, null, "Cause.", "Fix."))
        .hasToString("warning [nothing-to-move] Cause. Fix.");
  }

  @Test
  void decision_listsWhatGrants() {
    Authorizer authorizer = Authorizer.of(List.of(PODS, binding("ns", "b", "pods", "ann")));
    AccessRequest request = AccessRequest.to("get").onResource("", "pods").in("ns");
    var decision = authorizer.explain(Identity.ofUser("ann"), request);
    assertThat(decision.isAllowed()).isTrue();
    assertThat(decision.grants())
        .singleElement()
        .extracting(Grant::binding, Grant::role, Grant::subject, Grant::rule)
        .containsExactly(
            ObjectKey.roleBinding("ns", "b"),
            PODS.key(),
            Subject.user("ann"),
            Rule.onResource("", "pods", "get"));
    assertThat(authorizer.explain(Identity.ofUser("bo"), request).isAllowed()).isFalse();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      one subject | a             | User a gains
      five        | a b c d e     | User a, User b, User c, User d, User e gain
      seven       | a b c d e f g | User a, User b, User c, User d, User e and 2 more gain
      """)
  void diff_groupsSubjectsThatGainAlike(String name, String users, String heading) {
    AccessDiff diff =
        AccessDiff.between(List.of(), List.of(PODS, binding("ns", "b", "pods", users)));
    assertThat(diff).hasToString(heading + " in ns:\n  + get pods");
    assertThat(diff.gained().get(0)).hasToString("User a in ns: get pods");
    assertThat(diff.gained().get(0).namespace()).contains("ns");
  }

  @Test
  void request_forAGroupWithItsVersion_isRefused() {
    assertThatThrownBy(() -> AccessRequest.to("get").onResource("apps/v1", "deployments"))
        .hasMessageContaining("has a version");
  }
}
