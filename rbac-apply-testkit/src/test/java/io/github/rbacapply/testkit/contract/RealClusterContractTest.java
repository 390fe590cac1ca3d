package io.github.rbacapply.testkit.contract;

import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.RealCluster;

@RealCluster(controllers = Controller.AGGREGATION)
class RealClusterContractTest implements ClusterContract {}
