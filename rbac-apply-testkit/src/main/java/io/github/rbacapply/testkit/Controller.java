package io.github.rbacapply.testkit;

/**
 * A controller of the control plane that a test can ask for. The local back ends run none unless
 * asked; k3s and existing clusters always run them all. The in-memory cluster always aggregates,
 * and has no garbage collector and no quotas.
 */
public enum Controller {
  /**
   * Fills in aggregated ClusterRoles. Without it, {@code view}, {@code edit} and {@code admin} have
   * their default rules, and others none.
   */
  AGGREGATION("clusterrole-aggregation"),
  /** Deletes objects whose owners are gone. */
  GARBAGE_COLLECTION("garbagecollector"),
  /** Empties and removes deleted namespaces, which otherwise stay terminating. */
  NAMESPACE_DELETION("namespace"),
  /** Gives every namespace an account named {@code default}. */
  DEFAULT_ACCOUNT("serviceaccount"),
  /** Counts what each ResourceQuota limits. Without it, a quota is not enforced. */
  RESOURCE_QUOTA("resourcequota");

  private final String flag;

  Controller(String flag) {
    this.flag = flag;
  }

  String flag() {
    return flag;
  }
}
