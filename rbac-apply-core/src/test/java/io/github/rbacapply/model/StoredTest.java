package io.github.rbacapply.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Policy;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredTest {
  private static final Binding ACTUAL =
      Binding.of(ObjectKey.roleBinding("ns", "b"), RoleRef.role("r"), Subject.user("ann"));
  private static final Binding DESIRED = ACTUAL.withSubjects(List.of(Subject.user("bo")));
  private static final Stored STUB = new Stub(ACTUAL.key(), ACTUAL, "u", "1", List.of(), false);

  private record Stub(
      ObjectKey key,
      RbacObject object,
      String uid,
      String resourceVersion,
      List<String> finalizers,
      boolean isTerminating)
      implements Stored {}

  @Test
  void usersStub_isMergedAsAnObject() {
    assertThat(Merge.object(DESIRED, STUB, Policy.defaults()).action()).isEqualTo(Action.UPDATE);
  }

  @Test
  void usersStub_isMergedInABundle() {
    assertThat(Merge.bundle(Bundle.of(DESIRED), List.of(STUB), Policy.defaults()).changes())
        .extracting(Change::action)
        .containsExactly(Action.UPDATE);
  }
}
