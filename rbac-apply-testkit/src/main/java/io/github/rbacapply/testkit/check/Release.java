package io.github.rbacapply.testkit.check;

import io.github.rbacapply.testkit.ShippedOperator;

/**
 * One way to install and start the operator.
 *
 * @param name what the steps of a failure call it
 * @param confined whether it must watch only some namespaces, whatever its rights allow
 */
record Release(String name, ShippedOperator shipped, Starter starter, boolean confined) {}
