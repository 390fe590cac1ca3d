package io.github.rbacapply.testkit.contract;

import io.github.rbacapply.testkit.InMemoryCluster;

@InMemoryCluster
class InMemoryContractTest implements ClusterContract {}
