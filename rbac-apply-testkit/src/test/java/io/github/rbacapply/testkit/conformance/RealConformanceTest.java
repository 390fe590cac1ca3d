package io.github.rbacapply.testkit.conformance;

import io.github.rbacapply.testkit.RealCluster;

@RealCluster
class RealConformanceTest extends LibraryConformance {}
