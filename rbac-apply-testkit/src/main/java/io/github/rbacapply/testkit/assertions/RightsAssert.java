package io.github.rbacapply.testkit.assertions;

import io.github.rbacapply.internal.testkit.rights.Granting;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.testkit.UsedRights;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.AbstractAssert;

/** Compares the rights that an operator used with those that it ships, in both directions. */
public final class RightsAssert extends AbstractAssert<RightsAssert, UsedRights> {
  private final Bundle shipped;
  private final Set<String> excusedRoles = new HashSet<>();

  RightsAssert(UsedRights used, Bundle shipped) {
    super(used, RightsAssert.class);
    this.shipped = shipped;
  }

  /**
   * Verifies that the shipped rights allow every request, and that RBAC denied none. A failure
   * names the request and prints the rule to add.
   */
  public RightsAssert areSufficient() {
    return none("The shipped rights do not allow these requests:", actual.missingFrom(shipped));
  }

  /**
   * Verifies that every shipped verb was needed by some request, and that there is no wildcard. A
   * verb with {@code resourceNames} counts as needed if one of them was.
   *
   * @param excused rights that no test uses but the operator needs; a wildcard is excused only by a
   *     rule that has it too
   */
  public RightsAssert areAllUsed(Rule... excused) {
    return none(
        "No request needed these shipped rights. Remove them, test what needs them, or excuse them:",
        actual.unusedIn(
            Bundle.of(
                shipped.objects().stream()
                    .filter(
                        object ->
                            !(object instanceof Binding binding
                                && excusedRoles.contains(binding.roleRef().name())))
                    .toList()),
            excused));
  }

  /** Lets {@link #areAllUsed} pass over the bindings to these roles, such as {@code view}. */
  public RightsAssert excusingRoles(String... names) {
    excusedRoles.addAll(List.of(names));
    return this;
  }

  /**
   * Verifies that the shipped rights let the operator create these objects, escalation prevention
   * included. It needs no cluster and no recorded request. Shipped roles and bindings that name no
   * namespace count in every namespace of {@code desired}.
   */
  public RightsAssert canGrant(Bundle desired) {
    if (desired.isEmpty()) {
      throw failure("The bundle is empty, so nothing is proved. Pass what the operator grants.");
    }
    List<String> problems = Granting.missing(shipped, actual.subject(), desired);
    if (!problems.isEmpty()) {
      throw failure(
          "The shipped rights cannot grant this bundle:%n%s", String.join("\n", problems));
    }
    return this;
  }

  private RightsAssert none(String heading, List<String> problems) {
    if (actual.isEmpty()) {
      throw failure(
          "No request was recorded, so nothing is proved. Run the operator on the recorded client first.");
    }
    if (!problems.isEmpty()) {
      throw failure("%s%n%s", heading, String.join("\n", problems));
    }
    return this;
  }
}
