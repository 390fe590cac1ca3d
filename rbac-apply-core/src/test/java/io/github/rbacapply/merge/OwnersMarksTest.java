package io.github.rbacapply.merge;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.ReservedKeys;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A sound record does not excuse the labels and annotations beside it. */
class OwnersMarksTest {
  private static final Owner OWNER = Owner.of("op");
  private static final Policy OWNED = Policy.defaults().ownedBy(OWNER);
  private static final Binding DESIRED = binding("ns", "b", "r", "ann");
  private static final RbacObject APPLIED =
      Merge.object(DESIRED, null, OWNED).after().orElseThrow();

  static Stream<Arguments> edits() {
    Metadata sound = APPLIED.metadata();
    return Stream.of(
        Arguments.of("labels removed", new Metadata(Map.of(), sound.annotations(), Set.of())),
        Arguments.of(
            "a label's value changed", sound.withLabel(ReservedKeys.ownerLabel(OWNER), "x")),
        Arguments.of(
            "a stranger's label added",
            sound.withLabel(ReservedKeys.ownerLabel(Owner.of("other")), "")),
        Arguments.of(
            "a reserved annotation added", sound.withAnnotation(ReservedKeys.TEMPORARY, "{}")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("edits")
  void editedMarks_areRestored(String name, Metadata edited) {
    Change change = Merge.object(DESIRED, Stored.of(APPLIED.withMetadata(edited)), OWNED);
    assertThat(change.action()).isEqualTo(Action.UPDATE);
    assertThat(change.after()).contains(APPLIED);
  }
}
