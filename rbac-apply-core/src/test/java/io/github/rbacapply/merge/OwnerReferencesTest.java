package io.github.rbacapply.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A wrong owner reference has the garbage collector delete the object. */
class OwnerReferencesTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));
  private static final OwnerReference APP =
      OwnerReference.toController("example.com/v1", "App", "main", "1");
  private static final OwnerReference DB =
      OwnerReference.toController("example.com/v1", "Db", "main", "2");
  private static final OwnerReference BYSTANDER =
      new OwnerReference("v1", "ConfigMap", "c", "3", false, false);

  private static Account with(OwnerReference... references) {
    return Account.of("ns", "a").withMetadata(new Metadata(Map.of(), Map.of(), Set.of(references)));
  }

  private static Change merge(RbacObject desired, RbacObject actual, Policy policy) {
    return Merge.object(desired, actual == null ? null : Stored.of(actual), policy);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # the controller found | apiVersion     | kind | name  | action
      ours, made again       | example.com/v2 | App  | main  | UPDATE
      another name           | example.com/v1 | App  | other | REFUSE
      another kind           | example.com/v1 | Db   | main  | REFUSE
      another group          | example.org/v1 | App  | main  | REFUSE
      """)
  void controller_isAConflictUnlessItIsOurNamesake(
      String title, String apiVersion, String kind, String name, Action action) {
    Account actual = with(OwnerReference.toController(apiVersion, kind, name, "9"));
    assertThat(merge(with(), actual, OWNED.withOwnerReference(APP, "ns")).action())
        .isEqualTo(action);
  }

  static Stream<Arguments> references() {
    Policy plain = Policy.defaults();
    RbacObject created = merge(with(APP), null, OWNED).after().orElseThrow();
    return Stream.of(
        arguments(
            "adopted: none, whatever others set",
            with(APP),
            with(BYSTANDER),
            OWNED,
            Set.of(BYSTANDER)),
        arguments("no owner: the object's own is set", with(APP), with(), plain, Set.of(APP)),
        arguments(
            "no owner: the policy's is not",
            with(),
            with(),
            plain.withOwnerReference(APP, "ns"),
            Set.of()),
        arguments(
            "others' references stay",
            with(APP),
            with(APP, BYSTANDER),
            plain,
            Set.of(APP, BYSTANDER)),
        arguments(
            "only one controller",
            with(APP),
            null,
            OWNED.withOwnerReference(DB, "ns"),
            Set.of(APP)),
        arguments(
            "any number beside it",
            with(APP),
            null,
            OWNED.withOwnerReference(BYSTANDER, "ns"),
            Set.of(APP, BYSTANDER)),
        arguments("our controller is exchanged", with(DB), created, OWNED, Set.of(DB)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("references")
  void references_afterTheMerge(
      String name,
      RbacObject desired,
      RbacObject actual,
      Policy policy,
      Set<OwnerReference> expected) {
    assertThat(merge(desired, actual, policy).after().orElseThrow().metadata().ownerReferences())
        .isEqualTo(expected);
  }
}
