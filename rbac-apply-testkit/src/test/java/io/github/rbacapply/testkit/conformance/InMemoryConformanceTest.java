package io.github.rbacapply.testkit.conformance;

import io.github.rbacapply.testkit.InMemoryCluster;

@InMemoryCluster
class InMemoryConformanceTest extends LibraryConformance {}
