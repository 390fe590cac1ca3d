package io.github.rbacapply.testkit.conformance;

import static java.util.stream.Collectors.joining;

import com.google.gson.Gson;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.ApiClient;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one reconcile is asked to do: the stand-in for a custom resource and the operator's
 * settings.
 */
public final class Assignment {
  private final TestCluster cluster;
  private final ApiClient client;
  private final Order order;

  Assignment(TestCluster cluster, ApiClient client, Order order) {
    this.cluster = cluster;
    this.client = client;
    this.order = order;
  }

  /** Returns the client through which every request must go. */
  public ApiClient client() {
    return client;
  }

  /**
   * Returns the text of a kubeconfig that stands for {@link #client}, for fabric8 or another
   * process.
   */
  public String kubeconfig() {
    return cluster.kubeconfig(client);
  }

  /**
   * Returns the custom resource's name. It stays the same through a case, also when the resource
   * moves.
   */
  public String instance() {
    return cluster.namespace();
  }

  /** Returns whether the resource is being deleted, so that all that was made for it must go. */
  public boolean isDeleted() {
    return order.deleted();
  }

  /**
   * Returns new models of the desired objects, spelled as a person might. On deletion they are
   * those last desired.
   */
  public List<KubernetesObject> objects() {
    return order.models();
  }

  /** Returns the same objects as a YAML stream. */
  public String manifest() {
    return objects().stream().map(new Gson()::toJson).collect(joining("\n---\n", "", "\n"));
  }

  /** Returns where the operator may send requests. The client has no rights beyond it. */
  public Scope scope() {
    return order.scope();
  }

  /**
   * Returns, for each namespace that the objects name, the one to install into instead. It is
   * usually empty.
   */
  public Map<String, String> namespaceOverrides() {
    return order.overrides();
  }

  /**
   * Returns the namespaces to which each ClusterRoleBinding must be limited, with its
   * cluster-scoped resources still granted. It is usually empty, which means no limit.
   */
  public Set<String> watchedNamespaces() {
    return order.watched();
  }
}
