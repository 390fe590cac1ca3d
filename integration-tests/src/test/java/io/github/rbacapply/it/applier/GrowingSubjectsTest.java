package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.client.OfficialModels;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.testkit.ApiRequest;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1RoleRef;
import java.util.List;
import org.junit.jupiter.api.Test;

class GrowingSubjectsTest extends ServerTest {
  @Test
  void copiesCollapseInOneWrite_andStayCollapsed() throws ApiException {
    RbacV1Subject written = new RbacV1Subject().kind("User").name("ccm").namespace("kube-system");
    V1RoleBinding desired =
        new V1RoleBinding()
            .metadata(new V1ObjectMeta().namespace(ns).name("b"))
            .roleRef(new V1RoleRef().apiGroup(Kind.RBAC_GROUP).kind("Role").name("r"))
            .addSubjectsItem(written);
    create(reader(ns, "r", "pods"));
    api.createNamespacedRoleBinding(ns, desired).execute();
    for (int restart = 0; restart < 3; restart++) {
      V1RoleBinding actual = api.readNamespacedRoleBinding("b", ns).execute();
      if (!actual.getSubjects().contains(written)) { // Never equal: the server fills in apiGroup.
        api.replaceNamespacedRoleBinding("b", ns, actual.addSubjectsItem(written)).execute();
      }
    }
    V1RoleBinding grown = api.readNamespacedRoleBinding("b", ns).execute();
    assertThat(grown.getSubjects()).hasSize(4);

    Bundle bundle = OfficialModels.toBundle(List.of(desired));
    RbacApplier applier =
        confined(userWith(List.of(MANAGE_RBAC, Rule.onResource("", "pods", "get")), ns), ns);
    succeeds(applier.apply(bundle));
    assertThat(recorder.writes()).extracting(ApiRequest::isDryRun).containsExactly(true, false);
    assertThat(api.readNamespacedRoleBinding("b", ns).execute().getSubjects()).hasSize(1);
    assertAccess(Identity.ofUser("ccm"), "pods", ns, true);
    assertIdempotent(applier, bundle);

    // The pure merge, for an operator that does its own I/O.
    grown.getMetadata().setResourceVersion(null);
    V1RoleBinding regrown = api.replaceNamespacedRoleBinding("b", ns, grown).execute();
    V1RoleBinding healed =
        api.replaceNamespacedRoleBinding(
                "b", ns, OfficialModels.merge(desired, regrown).toWrite().orElseThrow())
            .execute();
    assertThat(healed.getSubjects()).hasSize(1);
    assertThat(OfficialModels.merge(desired, healed).action()).isEqualTo(Action.NONE);
  }
}
