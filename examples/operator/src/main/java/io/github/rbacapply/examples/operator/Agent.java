package io.github.rbacapply.examples.operator;

import io.kubernetes.client.common.KubernetesListObject;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Condition;
import io.kubernetes.client.openapi.models.V1ListMeta;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The custom resource of {@code deploy/crd.yaml}. */
@SuppressWarnings("NullAway.Init") // Gson fills in the fields.
public final class Agent implements KubernetesObject {
  static final String GROUP = "example.com";
  static final String VERSION = "v1";
  static final String PLURAL = "agents";
  static final String NAME = "default";

  String apiVersion;
  String kind;
  V1ObjectMeta metadata;
  Spec spec;
  @Nullable Status status;

  static final class Spec {
    String access;
    @Nullable String description;
  }

  static final class Status {
    List<V1Condition> conditions = List.of();
  }

  @Override
  public String getApiVersion() {
    return apiVersion;
  }

  @Override
  public String getKind() {
    return kind;
  }

  @Override
  public V1ObjectMeta getMetadata() {
    return metadata;
  }

  /** Called by the informer, since the items of a list may carry no type. */
  public void setApiVersion(String apiVersion) {
    this.apiVersion = apiVersion;
  }

  /** Called by the informer, as {@link #setApiVersion} is. */
  public void setKind(String kind) {
    this.kind = kind;
  }

  static final class AgentList implements KubernetesListObject {
    String apiVersion;
    String kind;
    V1ListMeta metadata;
    List<Agent> items;

    @Override
    public String getApiVersion() {
      return apiVersion;
    }

    @Override
    public String getKind() {
      return kind;
    }

    @Override
    public V1ListMeta getMetadata() {
      return metadata;
    }

    @Override
    public List<Agent> getItems() {
      return items;
    }
  }
}
