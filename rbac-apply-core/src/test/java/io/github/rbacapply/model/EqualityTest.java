package io.github.rbacapply.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.cluster.ListScope;
import java.lang.reflect.RecordComponent;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The records whose equality is written out must heed every component, a new one too. */
class EqualityTest {
  /** Two of each that differ in every component. */
  static Stream<Arguments> pairs() {
    var reference = new OwnerReference("v1", "A", "a", "1", false, false);
    var metadata = new Metadata(Map.of("a", "1"), Map.of("b", "2"), Set.of(reference));
    var rule = new Rule(Set.of("a"), Set.of("b"), Set.of("c"), Set.of("d"), Set.of("e"));
    var selector = new Selector(Map.of("a", "1"), Set.of());
    return Stream.of(
        Arguments.of(ObjectKey.role("a", "a"), ObjectKey.account("b", "b")),
        Arguments.of(Owner.of("a", "a"), Owner.of("b", "b")),
        Arguments.of(new ListScope(Kind.ROLE, "a"), new ListScope(Kind.ROLE_BINDING, "b")),
        Arguments.of(RoleRef.role("a"), RoleRef.clusterRole("b")),
        Arguments.of(reference, new OwnerReference("v2", "B", "b", "2", true, true)),
        Arguments.of(metadata, Metadata.NONE),
        Arguments.of(rule, new Rule(Set.of(), Set.of(), Set.of(), Set.of(), Set.of())),
        Arguments.of(
            new Role(ObjectKey.clusterRole("a"), metadata, Set.of(rule), Set.of(selector)),
            Role.of(ObjectKey.clusterRole("b"))),
        Arguments.of(
            new Binding(
                ObjectKey.roleBinding("a", "a"),
                metadata,
                RoleRef.role("a"),
                Set.of(Subject.user("a"))),
            Binding.of(ObjectKey.roleBinding("b", "b"), RoleRef.role("b"))),
        Arguments.of(
            new Account(ObjectKey.account("a", "a"), metadata, true, Set.of("a"), Set.of("b")),
            Account.of("b", "b")));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void everyComponentCounts_andACopyIsEqual(Record one, Record other) throws Exception {
    assertThat(copy(one, -1, other)).isEqualTo(one).hasSameHashCodeAs(one);
    for (int i = 0; i < one.getClass().getRecordComponents().length; i++) {
      assertThat(copy(one, i, other)).isNotEqualTo(one);
    }
  }

  /** Returns {@code one} with its strings copied, and one component taken from {@code other}. */
  private static Record copy(Record one, int taken, Record other) throws Exception {
    RecordComponent[] components = one.getClass().getRecordComponents();
    var values = new Object[components.length];
    for (int i = 0; i < values.length; i++) {
      Object value = components[i].getAccessor().invoke(i == taken ? other : one);
      values[i] = value instanceof String text ? String.valueOf(text.toCharArray()) : value;
    }
    var types = Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
    return one.getClass().getDeclaredConstructor(types).newInstance(values);
  }
}
