package io.github.rbacapply.merge;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MergeTest {
  private static final Selector PARTS = Selector.of("part-of", "x");

  private static Change merge(RbacObject desired, RbacObject actual, Policy policy) {
    return Merge.object(desired, Stored.of(actual), policy);
  }

  private static Change merge(RbacObject desired, RbacObject actual) {
    return merge(desired, actual, Policy.defaults());
  }

  private static Binding viewers(String users) {
    return binding("ns", "b", "view", users);
  }

  private static Role aggregated(Selector selector, Rule... rules) {
    return new Role(ObjectKey.clusterRole("c"), Metadata.NONE, Set.of(rules), Set.of(selector));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                | mode     | desired | actual | action | result | added | removed
      order is ignored      | EXACT    | ann bo  | bo ann | NONE   | ann bo |       |
      stale one is swapped  | EXACT    | bo      | ann    | UPDATE | bo     | bo    | ann
      empty revokes         | EXACT    |         | ann    | UPDATE |        |       | ann
      case matters          | EXACT    | Ann     | ann    | UPDATE | Ann    | Ann   | ann
      extras stay           | ADDITIVE | ann     | ann bo | NONE   | ann bo |       |
      missing one is added  | ADDITIVE | bo      | ann    | UPDATE | ann bo | bo    |
      """)
  void subjects(
      String name,
      SubjectMode mode,
      String desired,
      String actual,
      Action action,
      String result,
      String added,
      String removed) {
    Change change = merge(viewers(desired), viewers(actual), Policy.defaults().with(mode));
    assertThat(change.action()).isEqualTo(action);
    assertThat(change.after()).contains(viewers(result));
    assertThat(change.addedSubjects()).isEqualTo(users(added));
    assertThat(change.removedSubjects()).isEqualTo(users(removed));
  }

  @Test
  void absent_creates() {
    Change change = Merge.object(viewers("ann"), null, Policy.defaults());
    assertThat(change.action()).isEqualTo(Action.CREATE);
    assertThat(change.after()).contains(viewers("ann"));
  }

  @Test
  void rulesRegrouped_keepsTheStoredSpelling() {
    Role stored =
        Role.of(
            ObjectKey.role("ns", "r"),
            new Rule(Set.of("get"), Set.of(""), Set.of("pods", "secrets"), Set.of(), Set.of()));
    Change change = merge(reader("ns", "r", "secrets", "pods"), stored);
    assertThat(change.action()).isEqualTo(Action.NONE);
    assertThat(change.after()).contains(stored);
  }

  @Test
  void ruleLimitedByName_isNarrowerThanOneWithout() {
    Role named = Role.of(ObjectKey.role("ns", "r"), Rule.onResource("", "pods", "get").named("x"));
    Change change = merge(named, reader("ns", "r", "pods"));
    assertThat(change.after()).contains(named);
    assertThat(change.addedRules()).isEmpty();
    assertThat(change.removedRules()).containsExactly(Rule.onResource("", "pods", "get"));
  }

  @Test
  void additiveRules_keepExtras() {
    assertThat(
            merge(
                    reader("ns", "r", "pods"),
                    reader("ns", "r", "secrets"),
                    Policy.defaults().with(RuleMode.ADDITIVE))
                .after())
        .contains(reader("ns", "r", "pods", "secrets"));
  }

  @Test
  void aggregatedRole_isComparedBySelectorsAndItsRulesAreNeverWritten() {
    Rule filled = Rule.onResource("", "pods", "get");
    Rule written = Rule.onResource("", "secrets", "get");
    Selector other = Selector.of("part-of", "y");
    assertThat(merge(aggregated(PARTS, written), aggregated(PARTS, filled)).action())
        .isEqualTo(Action.NONE);
    assertThat(merge(aggregated(other), aggregated(PARTS, filled)).after())
        .contains(aggregated(other, filled));
    assertThat(Merge.object(aggregated(PARTS, written), null, Policy.defaults()).after())
        .contains(aggregated(PARTS));
    assertThat(
            merge(Role.of(ObjectKey.clusterRole("c"), written), aggregated(PARTS, filled)).after())
        .contains(Role.of(ObjectKey.clusterRole("c"), written));
  }

  @Test
  void account_keepsWhatOthersSet() {
    ObjectKey key = ObjectKey.account("ns", "a");
    assertThat(
            merge(
                    new Account(key, Metadata.NONE, null, Set.of(), Set.of("ours")),
                    new Account(key, Metadata.NONE, false, Set.of("token"), Set.of("theirs")))
                .after())
        .contains(
            new Account(key, Metadata.NONE, false, Set.of("token"), Set.of("theirs", "ours")));
  }

  @Test
  void changedRoleRef_replacesAndCarriesForeignMetadata() {
    Metadata foreign = Metadata.NONE.withLabel("team", "x");
    Change change =
        merge(binding("ns", "b", "edit", "ann"), viewers("ann bo").withMetadata(foreign));
    assertThat(change.action()).isEqualTo(Action.REPLACE);
    assertThat(change.after()).contains(binding("ns", "b", "edit", "ann").withMetadata(foreign));
    assertThat(change).hasToString("replace RoleBinding/ns/b (Role/view -> Role/edit; -User bo)");
  }

  static Stream<Arguments> unsafeReplaces() {
    return Stream.of(
        Arguments.of(
            "the policy forbids",
            Stored.of(viewers("ann")),
            Policy.defaults().with(RoleRefChange.REFUSE)),
        Arguments.of(
            "finalizers [x/y]",
            new Stored(viewers("ann"), "", "", List.of("x/y"), false, 0, "", List.of(), List.of()),
            Policy.defaults()),
        Arguments.of(
            "User bo must stay",
            Stored.of(viewers("ann bo")),
            Policy.defaults().with(SubjectMode.ADDITIVE)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("unsafeReplaces")
  void unsafeReplace_isRefused(String why, Stored actual, Policy policy) {
    Change change = Merge.object(binding("ns", "b", "edit", "ann"), actual, policy);
    assertThat(change.refusal().orElseThrow().reason()).isEqualTo(Reason.ROLE_REF_IMMUTABLE);
    assertThat(change.refusal().orElseThrow().message())
        .startsWith("RoleBinding/ns/b ")
        .contains(why);
    assertThat(change.after()).contains(actual.object());
  }

  @Test
  void badInput_isThrown() {
    assertThatThrownBy(() -> merge(viewers("ann"), binding("ns", "other", "view", "")))
        .hasMessageContaining("cannot be merged into RoleBinding/ns/other");
    assertThatThrownBy(
            () -> merge(viewers("ann"), viewers(""), Policy.defaults().with(SubjectMode.SHARED)))
        .hasMessageContaining("needs an owner");
    assertThatThrownBy(() -> Merge.object(binding("", "b", "view", ""), null, Policy.defaults()))
        .hasMessageContaining("has no namespace");
    assertThatThrownBy(
            () ->
                Merge.object(
                    binding("ns", "rbac-apply-tmp-x", "view", ""), null, Policy.defaults()))
        .hasMessageContaining("kept for temporary");
  }
}
