package io.github.rbacapply.record;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.users;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SharedUpdateTest {
  private static final Owner ANN = Owner.of("op", "ann");
  private static final Owner BO = Owner.of("op", "bo");
  private static final Owner CY = Owner.of("op", "cy");
  private static final Binding TWO = join(join(null, ANN, "ann"), BO, "bo");
  private static final Binding THREE = join(TWO, CY, "cy");

  @Test
  void joinChangeOrLeave_concernsOnlyThatOwner() {
    assertThat(affected(TWO, THREE)).contains(Set.of(CY));
    assertThat(affected(THREE, join(THREE, CY, "di"))).contains(Set.of(CY));
    assertThat(affected(THREE, TWO)).contains(Set.of(CY));
  }

  @Test
  void firstJoinOrLastLeaveOfAManager_concernsOnlyThatOwner() {
    Owner stranger = Owner.of("other");
    Binding joined = join(TWO, stranger, "di");
    assertThat(affected(TWO, joined)).contains(Set.of(stranger));
    assertThat(affected(joined, TWO)).contains(Set.of(stranger));
  }

  @Test
  void leaveThatTakesTheLabelOfAManagerThatStays_concernsEveryone() {
    var labels =
        Maps.filterKeys(TWO.metadata().labels(), key -> !key.equals(ReservedKeys.managerLabel(CY)));
    var metadata = new Metadata(labels, TWO.metadata().annotations(), Set.of());
    assertThat(affected(THREE, TWO.withMetadata(metadata))).isEmpty();
  }

  @Test
  void leaveThatTakesAnothersSubject_concernsBoth() {
    Binding overlapping = join(TWO, CY, "bo");
    assertThat(affected(overlapping, TWO.withSubjects(users("ann")))).contains(Set.of(BO, CY));
  }

  @Test
  void editThatNoClaimExplains_concernsEveryone() {
    assertThat(
            List.<RbacObject>of(
                THREE.withSubjects(users("ann cy")),
                THREE.withSubjects(users("ann bo cy eve")),
                THREE.withMetadata(THREE.metadata().withLabel("l", "v")),
                THREE.withMetadata(THREE.metadata().withAnnotation(ReservedKeys.OWNERSHIP, "{")),
                binding("ns", "b", "other", "ann bo cy").withMetadata(THREE.metadata())))
        .allSatisfy(after -> assertThat(affected(TWO, after)).isEmpty());
  }

  @Test
  void forgedClaimOnAnothersLabel_doesNotHideItsRemoval() {
    String label = ReservedKeys.ownerLabel(ANN);
    String record = THREE.metadata().annotations().get(ReservedKeys.OWNERSHIP);
    String forged =
        record.replace("\"instance\":\"cy\"", "\"instance\":\"cy\",\"labels\":[\"" + label + "\"]");
    assertThat(forged).isNotEqualTo(record);
    var metadata =
        new Metadata(
            Maps.filterKeys(THREE.metadata().labels(), key -> !key.equals(label)),
            THREE.metadata().annotations(),
            Set.of());
    assertThat(
            affected(
                TWO, THREE.withMetadata(metadata.withAnnotation(ReservedKeys.OWNERSHIP, forged))))
        .isEmpty();
  }

  private static Optional<Set<Owner>> affected(RbacObject before, RbacObject after) {
    return SharedUpdate.ownersAffected(Stored.of(before), Stored.of(after));
  }

  private static Binding join(Binding actual, Owner owner, String users) {
    Policy policy = Policy.defaults().ownedBy(owner).with(SubjectMode.SHARED);
    return (Binding)
        Merge.object(
                binding("ns", "b", "r", users), actual == null ? null : Stored.of(actual), policy)
            .after()
            .orElseThrow();
  }
}
