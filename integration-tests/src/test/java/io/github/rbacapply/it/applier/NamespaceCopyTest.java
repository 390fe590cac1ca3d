package io.github.rbacapply.it.applier;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import org.junit.jupiter.api.Test;

class NamespaceCopyTest extends ServerTest {
  @Test
  void copiedBindingThatNamesTheFirstAccount_isAConflictUntilItIsDeleted() {
    String copy = cluster.newNamespace();
    succeeds(admin().ownedBy(owner).apply(InformedTest.app(ns, "ann")));
    for (RbacObject object : state(ns)) {
      create(object.withKey(new ObjectKey(object.key().kind(), copy, object.key().name())));
    }
    Bundle desired = InformedTest.app(copy, "ann");
    Binding binding = desired.objects(Binding.class).get(0);
    var second = admin().ownedBy(Owner.of(ns, "copy"));

    assertThat(failure(second.apply(desired), binding).reason()).isEqualTo(Reason.CONFLICT);

    delete(binding.key());
    Report report = succeeds(second.apply(desired));
    assertThat(status(report, binding)).isEqualTo(Outcome.Status.CREATED);
    assertThat(names(ns)).hasSize(3);
  }
}
