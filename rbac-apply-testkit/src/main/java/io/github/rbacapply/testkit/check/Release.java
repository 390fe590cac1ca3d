package io.github.rbacapply.testkit.check;

import io.github.rbacapply.access.Checks;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.testkit.ShippedOperator;
import java.util.List;

/**
 * One way to install and start the operator.
 *
 * @param name what the steps of a failure call it
 * @param confined whether it must watch only some namespaces, whatever its rights allow
 */
record Release(String name, ShippedOperator shipped, Starter starter, boolean confined) {
  /** Describes each shipped account whose bindings name it in another namespace. */
  List<String> misplacedAccounts() {
    return Checks.run(shipped.bundle()).stream()
        .filter(finding -> finding.code() == Finding.Code.ACCOUNT_NAMESPACE_MISMATCH)
        .map(finding -> finding.key().orElseThrow() + ": " + finding.message())
        .toList();
  }
}
