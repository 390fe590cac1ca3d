package io.github.rbacapply.examples.josdk;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The custom resource of {@code deploy/crd.yaml}. */
@Group("example.com")
@Version("v1")
public final class Agent extends CustomResource<Agent.Spec, Agent.Status> implements Namespaced {
  private static final long serialVersionUID = 1;

  /** What the Agent's author asks for. */
  public record Spec(String access, @Nullable String description) {}

  /** What the operator reports. */
  public record Status(@Nullable List<Condition> conditions) {}
}
