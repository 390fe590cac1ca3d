package io.github.rbacapply.testkit.assertions;

import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.testkit.UsedRights;
import java.util.List;
import org.assertj.core.api.AbstractAssert;

/** Compares the rights that an operator used with those that it ships, in both directions. */
public final class RightsAssert extends AbstractAssert<RightsAssert, UsedRights> {
  private final Bundle shipped;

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
        actual.unusedIn(shipped, excused));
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
