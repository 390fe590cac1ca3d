package io.github.rbacapply.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Subject;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import java.util.List;
import java.util.Optional;

/** A controller whose cluster-scoped primary grants in the namespaces that it selects. */
@Workflow(
    dependents = {
      @Dependent(name = "team", type = Teams.TeamRbac.class),
      @Dependent(type = Teams.GuestRbac.class, dependsOn = "team")
    })
public final class Teams implements Reconciler<Teams.Team> {
  static final Binding TEMPLATE =
      Binding.of(
          ObjectKey.roleBinding("", "team"),
          RoleRef.clusterRole("system:node-problem-detector"),
          Subject.group("team"));

  @Group("test.example")
  @Version("v1")
  public static final class Team extends CustomResource<LabelSelector, Void> {
    private static final long serialVersionUID = 1;
  }

  public static class TeamRbac extends RbacDependent<Team> {
    @Override
    protected List<HasMetadata> desired(Team team, Context<Team> context) {
      return models(Bundle.of(TEMPLATE));
    }

    @Override
    protected Optional<LabelSelector> namespaceSelector(Team team) {
      return Optional.of(team.getSpec());
    }

    /** The same as the widgets' controller has. */
    @Override
    protected String manager(String controllerName) {
      return controllerName.replace("-teams", "");
    }
  }

  /** A second part, with a selector of its own. */
  public static class GuestRbac extends TeamRbac {
    @Override
    protected List<HasMetadata> desired(Team team, Context<Team> context) {
      return models(Bundle.of(TEMPLATE.withKey(ObjectKey.roleBinding("", "guest"))));
    }

    @Override
    protected Optional<LabelSelector> namespaceSelector(Team team) {
      return Optional.of(
          new LabelSelectorBuilder()
              .addToMatchLabels("guest", team.getMetadata().getName())
              .build());
    }
  }

  @Override
  public UpdateControl<Team> reconcile(Team team, Context<Team> context) {
    return UpdateControl.noUpdate();
  }
}
