package io.github.rbacapply.access;

import static java.util.Comparator.comparing;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSetMultimap;
import io.github.rbacapply.Internal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The resources of Kubernetes 1.29 to 1.37, alpha and beta ones and the metrics API included. */
@Internal
public final class BuiltInResources {
  /** Subresources other than {@code status} are listed, for expanding wildcards. */
  private static final String CLUSTER =
      """
      core: componentstatuses namespaces namespaces/finalize nodes nodes/proxy persistentvolumes
      admissionregistration.k8s.io: mutatingadmissionpolicies mutatingadmissionpolicybindings
        mutatingwebhookconfigurations validatingadmissionpolicies
        validatingadmissionpolicybindings validatingwebhookconfigurations
      apiextensions.k8s.io: customresourcedefinitions
      apiregistration.k8s.io: apiservices
      authentication.k8s.io: selfsubjectreviews tokenreviews
      authorization.k8s.io: selfsubjectaccessreviews selfsubjectrulesreviews
        subjectaccessreviews
      certificates.k8s.io: certificatesigningrequests certificatesigningrequests/approval
        clustertrustbundles
      flowcontrol.apiserver.k8s.io: flowschemas prioritylevelconfigurations
      internal.apiserver.k8s.io: storageversions
      metrics.k8s.io: nodes
      networking.k8s.io: ingressclasses ipaddresses servicecidrs
      node.k8s.io: runtimeclasses
      rbac.authorization.k8s.io: clusterrolebindings clusterroles
      resource.k8s.io: deviceclasses devicetaintrules resourceclasses resourceslices
        resourcepoolstatusrequests
      scheduling.k8s.io: priorityclasses
      storage.k8s.io: csidrivers csinodes storageclasses volumeattachments
        volumeattributesclasses
      storagemigration.k8s.io: storageversionmigrations
      """;

  /** Authorised but never served, so discovery does not list them. */
  private static final String CLUSTER_UNSERVED =
      """
      core: groups users nodes/log nodes/metrics nodes/stats
      authentication.k8s.io: uids userextras
      certificates.k8s.io: signers
      """;

  private static final String NAMESPACED =
      """
      core: bindings configmaps endpoints events limitranges persistentvolumeclaims pods
        podtemplates replicationcontrollers resourcequotas secrets serviceaccounts services
      apps: controllerrevisions daemonsets deployments replicasets statefulsets
      authorization.k8s.io: localsubjectaccessreviews
      autoscaling: horizontalpodautoscalers
      batch: cronjobs jobs
      certificates.k8s.io: podcertificaterequests
      coordination.k8s.io: leasecandidates leases
      discovery.k8s.io: endpointslices
      events.k8s.io: events
      lifecycle.k8s.io: evictionrequests evictions
      metrics.k8s.io: pods
      networking.k8s.io: ingresses networkpolicies
      policy: poddisruptionbudgets
      rbac.authorization.k8s.io: rolebindings roles
      resource.k8s.io: podschedulingcontexts resourceclaims resourceclaimtemplates
      scheduling.k8s.io: compositepodgroups podgroups workloads
      storage.k8s.io: csistoragecapacities
      """;

  public static final ImmutableMap<GroupResource, ResourceScope> SCOPES =
      ImmutableMap.<GroupResource, ResourceScope>builder()
          .putAll(read(CLUSTER + CLUSTER_UNSERVED, ResourceScope.CLUSTER))
          .putAll(read(NAMESPACED, ResourceScope.NAMESPACED))
          .buildOrThrow();

  private static final ImmutableSetMultimap<String, String> GROUPS_BY_RESOURCE =
      ImmutableSetMultimap.copyOf(
          SCOPES.keySet().stream()
              .sorted(comparing(GroupResource::apiGroup))
              .map(each -> Map.entry(each.resource(), each.apiGroup()))
              .toList());

  private BuiltInResources() {}

  /** Returns the groups in which Kubernetes has a resource of this name, the core group first. */
  static Set<String> groupsOf(String resource) {
    return GROUPS_BY_RESOURCE.get(resource);
  }

  /**
   * Returns whether no CRD adds to this group: it is one of Kubernetes' own, or has a name that a
   * CRD's group cannot have, as {@code extensions}, {@code v1} and {@code apps/v1} do.
   */
  public static boolean isClosed(String apiGroup) {
    return !apiGroup.contains("*")
        && (!apiGroup.contains(".")
            || apiGroup.contains("/")
            || GROUPS_BY_RESOURCE.inverse().containsKey(apiGroup));
  }

  private static Map<GroupResource, ResourceScope> read(String table, ResourceScope scope) {
    var scopes = new HashMap<GroupResource, ResourceScope>();
    String group = "";
    for (String word : Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(table)) {
      if (word.endsWith(":")) {
        group = word.equals("core:") ? "" : word.substring(0, word.length() - 1);
      } else {
        scopes.put(new GroupResource(group, word), scope);
      }
    }
    return scopes;
  }
}
