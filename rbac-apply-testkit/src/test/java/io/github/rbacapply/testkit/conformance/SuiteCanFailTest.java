package io.github.rbacapply.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.testkit.TestCluster;
import io.github.rbacapply.testkit.conformance.HandWrittenReconciler.Flaw;
import java.lang.reflect.InvocationTargetException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuiteCanFailTest {
  private static void run(String name, Flaw flaw) throws Throwable {
    try (TestCluster cluster = TestCluster.inMemory()) {
      ReconcilerConformance.class
          .getMethod(name, TestCluster.class)
          .invoke(new HandWrittenReconciler(flaw), cluster);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  @ParameterizedTest(name = "{0} catches {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      movedInstance        | FILLS_IN_ONLY_ON_CREATE    | [moved instance] Expected system:serviceaccount
      growingSubjects      | APPENDS_SUBJECTS           | after three restarts
      watchedNamespaces    | SWAPS_FOR_ROLE_BINDINGS    | nodes
      cleanupOutOfScope    | CLEANS_EVERY_NAMESPACE     | Expected no request outside
      namespaceOverride    | LEAVES_SUBJECTS_BEHIND     | [namespace override] Expected system:serviceaccount
      idempotent           | ALWAYS_WRITES              | Expected no write
      spellingBlind        | COMPARES_LISTS             | Expected no write
      convergent           | IGNORES_ROLE_REF           | after a change of roleRef
      noGap                | DELETES_THEN_CREATES       | no gap, after write
      noExcess             | BRIDGES_WITH_CLUSTER_ADMIN | -bo may *
      nothingForeignIsLost | OVERWRITES_METADATA        | nothing foreign is lost: labels
      crashSafe            | FORGETS_ITS_BRIDGE         | crash-safe, stopped after
      confined             | LOOKS_IN_EVERY_NAMESPACE   | Expected no request outside
      convergent           | GRANTS_EVERY_VERB          | -ann may * pods
      convergent           | GRANTS_EVERY_API_GROUP     | granted but not desired
      convergent           | DROPS_LABELS               | the desired label and annotation were added
      noExcess             | GRANTS_EVERY_VERB          | -ann may * pods
      noExcess             | LENDS_CLUSTER_ADMIN_TO_A_GROUP | Group system:serviceaccounts may *
      noGap                | RECREATES_CLUSTER_BINDINGS | /agent may not get nodes everywhere
      idempotent           | RECREATES_CLUSTER_BINDINGS | Expected no write
      watchedNamespaces    | KEEPS_THE_WIDE_BINDING     | after being cluster-wide: granted but not desired
      nothingForeignIsLost | PRUNES_OTHERS_ROLES        | others' objects that were changed or deleted
      cleanupOutOfScope    | WIPES_THE_NAMESPACE        | others' objects that were changed or deleted
      cleanupOutOfScope    | CLEANS_ONLY_ROLE_BINDINGS  | left behind
      completeCleanup      | WIPES_THE_NAMESPACE        | others' objects that were changed or deleted
      completeCleanup      | CLEANS_ONLY_THE_NAMESPACE  | nodes everywhere
      """)
  void eachCasePassesWithoutItsFlawAndFailsWithIt(String name, Flaw flaw, String message)
      throws Throwable {
    run(name, Flaw.NONE);
    assertThatThrownBy(() -> run(name, flaw))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(message);
  }
}
