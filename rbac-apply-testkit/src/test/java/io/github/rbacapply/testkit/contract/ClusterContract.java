package io.github.rbacapply.testkit.contract;

/** How kube-apiserver treats RBAC objects. Every kind of test cluster must pass all of it. */
interface ClusterContract
    extends ObjectContract,
        AccessContract,
        EscalationContract,
        WriteContract,
        ReadContract,
        OptionsContract {}
