package io.github.rbacapply.access;

import static io.github.rbacapply.text.Text.words;

import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import java.util.List;
import java.util.Set;

/** The roles and accounts of the bootstrap policy of Kubernetes 1.29 to 1.36. */
@Internal
public final class BootstrapPolicy {
  /** The namespace of Kubernetes' own accounts. */
  public static final String SYSTEM_NAMESPACE = "kube-system";

  /** The label on each role and binding that Kubernetes ships. */
  public static final String LABEL = "kubernetes.io/bootstrapping";

  private static final String CONTROLLER_PREFIX = "system:controller:";
  private static final Set<String> CLUSTER_ROLES =
      words(
          """
          admin cluster-admin edit system:aggregate-to-admin system:aggregate-to-edit
          system:aggregate-to-view system:auth-delegator system:basic-user
          system:certificates.k8s.io:certificatesigningrequests:nodeclient
          system:certificates.k8s.io:certificatesigningrequests:selfnodeclient
          system:certificates.k8s.io:kube-apiserver-client-approver
          system:certificates.k8s.io:kube-apiserver-client-kubelet-approver
          system:certificates.k8s.io:kubelet-serving-approver
          system:certificates.k8s.io:legacy-unknown-approver
          system:cluster-trust-bundle-discovery system:discovery system:heapster
          system:kube-aggregator system:kube-controller-manager system:kube-dns
          system:kube-scheduler system:kubelet-api-admin system:monitoring system:node
          system:node-bootstrapper system:node-problem-detector system:node-proxier
          system:persistent-volume-provisioner system:public-info-viewer
          system:service-account-issuer-discovery system:volume-scheduler view
          """);
  private static final Set<String> ACCOUNTS =
      words(
          """
          attachdetach-controller bootstrap-signer certificate-controller cloud-provider
          clusterrole-aggregation-controller cronjob-controller daemon-set-controller
          deployment-controller device-taint-eviction-controller disruption-controller
          endpoint-controller endpointslice-controller endpointslicemirroring-controller
          ephemeral-volume-controller expand-controller generic-garbage-collector
          horizontal-pod-autoscaler job-controller
          kube-apiserver-serving-clustertrustbundle-publisher kube-controller-manager
          kube-dns kube-scheduler leader-election-controller
          legacy-service-account-token-cleaner namespace-controller node-controller
          persistent-volume-binder pod-garbage-collector podcertificaterequestcleaner
          podgroup-protection-controller resourcepoolstatusrequest-controller
          pv-protection-controller pvc-protection-controller replicaset-controller
          replication-controller resource-claim-controller resourcequota-controller
          root-ca-cert-publisher route-controller selinux-warning-controller
          service-account-controller service-cidrs-controller service-controller
          statefulset-controller storage-version-garbage-collector
          storage-version-migrator-controller token-cleaner
          ttl-after-finished-controller ttl-controller
          validatingadmissionpolicy-status-controller
          volumeattributesclass-protection-controller
          """);
  private static final Set<String> SYSTEM_ROLES =
      words(
          """
          extension-apiserver-authentication-reader system::leader-locking-kube-controller-manager
          system::leader-locking-kube-scheduler system:controller:bootstrap-signer
          system:controller:cloud-provider system:controller:token-cleaner
          """);
  private static final Set<String> CLUSTER_ROLE_BINDINGS =
      words(
          """
          cluster-admin system:basic-user system:cluster-trust-bundle-discovery system:discovery
          system:kube-controller-manager system:kube-dns system:kube-scheduler system:monitoring
          system:node system:node-proxier system:public-info-viewer
          system:service-account-issuer-discovery system:volume-scheduler
          """);
  private static final Set<String> ACCOUNTS_WITH_NO_CONTROLLER_ROLE =
      words(
          """
          bootstrap-signer cloud-provider kube-controller-manager kube-dns kube-scheduler
          leader-election-controller token-cleaner
          """);
  private static final String AUTHENTICATION_READER = "extension-apiserver-authentication-reader";
  private static final ObjectKey PUBLIC_ROLE =
      ObjectKey.role("kube-public", "system:controller:bootstrap-signer");

  private static final String AGGREGATE_TO = "rbac.authorization.k8s.io/aggregate-to-";
  private static final List<Role> AGGREGATION_STAND_INS =
      List.of(
          standIn("admin", "", true),
          standIn("edit", "admin", true),
          standIn("view", "edit", true),
          standIn("system:aggregate-to-admin", "admin", false),
          standIn("system:aggregate-to-edit", "edit", false),
          standIn("system:aggregate-to-view", "view", false));

  private BootstrapPolicy() {}

  /** Returns the shipped roles that aggregate or are aggregated, without their rules. */
  public static List<Role> aggregationStandIns() {
    return AGGREGATION_STAND_INS;
  }

  private static Role standIn(String name, String partOf, boolean aggregates) {
    Metadata shipped = Metadata.NONE.withLabel(LABEL, "rbac-defaults");
    return new Role(
        ObjectKey.clusterRole(name),
        partOf.isEmpty() ? shipped : shipped.withLabel(AGGREGATE_TO + partOf, "true"),
        Set.of(),
        aggregates ? Set.of(Selector.of(AGGREGATE_TO + name, "true")) : Set.of());
  }

  /** Returns whether Kubernetes ships this role, or binds roles to this account. */
  public static boolean contains(ObjectKey key) {
    boolean system = key.namespace().equals(SYSTEM_NAMESPACE);
    return switch (key.kind()) {
      case SERVICE_ACCOUNT -> system && ACCOUNTS.contains(key.name());
      case ROLE -> (system && SYSTEM_ROLES.contains(key.name())) || key.equals(PUBLIC_ROLE);
      case CLUSTER_ROLE ->
          CLUSTER_ROLES.contains(key.name()) || key.name().startsWith(CONTROLLER_PREFIX);
      case ROLE_BINDING, CLUSTER_ROLE_BINDING -> false;
    };
  }

  /**
   * Returns whether Kubernetes ships this role or binding. Its bindings are named after its roles.
   */
  public static boolean hasNameOf(ObjectKey key) {
    return switch (key.kind()) {
      case CLUSTER_ROLE_BINDING -> contains(ObjectKey.clusterRole(key.name()));
      case ROLE_BINDING ->
          contains(ObjectKey.role(key.namespace(), key.name()))
              || (key.namespace().equals(SYSTEM_NAMESPACE) && key.name().startsWith("system::"));
      default -> contains(key);
    };
  }

  /**
   * Returns whether this very role or binding is known to be shipped, where {@link #hasNameOf} errs
   * on the side of yes.
   */
  public static boolean ships(ObjectKey key) {
    String name = key.name();
    String account =
        name.startsWith(CONTROLLER_PREFIX) ? name.substring(CONTROLLER_PREFIX.length()) : "";
    boolean ofAController =
        ACCOUNTS.contains(account) && !ACCOUNTS_WITH_NO_CONTROLLER_ROLE.contains(account);
    return switch (key.kind()) {
      case SERVICE_ACCOUNT -> false;
      case ROLE -> contains(key);
      case ROLE_BINDING ->
          !name.equals(AUTHENTICATION_READER)
              && contains(
                  ObjectKey.role(
                      key.namespace(),
                      name.equals("system::" + AUTHENTICATION_READER)
                          ? AUTHENTICATION_READER
                          : name));
      case CLUSTER_ROLE -> ofAController || CLUSTER_ROLES.contains(name);
      case CLUSTER_ROLE_BINDING -> ofAController || CLUSTER_ROLE_BINDINGS.contains(name);
    };
  }

  /** Returns the shipped roles through which bundles commonly grant cluster-scoped access. */
  public static List<Role> wellKnownRoles() {
    return List.of(
        Role.of(
            ObjectKey.clusterRole("cluster-admin"),
            Rule.onResource("*", "*", "*"),
            Rule.onUrl("*", "*")),
        Role.of(
            ObjectKey.clusterRole("system:auth-delegator"),
            Rule.onResource("authentication.k8s.io", "tokenreviews", "create"),
            Rule.onResource("authorization.k8s.io", "subjectaccessreviews", "create")));
  }
}
