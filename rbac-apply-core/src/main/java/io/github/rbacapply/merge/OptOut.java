package io.github.rbacapply.merge;

import com.google.common.collect.Sets;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.record.Claim;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The annotation by which an object opts out of updates. It binds all but its author (2.9). */
final class OptOut {
  static final String ANNOTATION = "rbac.authorization.kubernetes.io/autoupdate";

  /**
   * A record lists an annotation's key and not its value, and an administrator may have turned the
   * owner's "true" to "false". So an owner that sets "false" says so, with this in its fields.
   */
  private static final String MARK = "optOut";

  private OptOut() {}

  /**
   * Returns whether the object has an opt-out that is someone else's.
   *
   * @param trustsInput whether the desired object may show that it is the caller's own, with no
   *     record
   */
  static boolean isForeign(
      Metadata actual, Metadata desired, List<Claim> claims, boolean trustsInput) {
    return isIn(actual)
        && !isMarkedIn(claims)
        && !(isIn(desired)
            && (trustsInput || Claim.anyOf(claims, Claim.Field.ANNOTATIONS).test(ANNOTATION)));
  }

  /** Returns what an owner claims, with the mark for as long as {@code merged} has its opt-out. */
  static Map<Claim.Field, Set<String>> withMark(
      Map<Claim.Field, Set<String>> claimed,
      RbacObject merged,
      RbacObject desired,
      List<Claim> ours) {
    if (!isIn(merged.metadata()) || !(isIn(desired.metadata()) || isMarkedIn(ours))) {
      return claimed;
    }
    var marked = new HashMap<>(claimed);
    marked.merge(Claim.Field.FIELDS, Set.of(MARK), Sets::union);
    return marked;
  }

  private static boolean isIn(Metadata metadata) {
    return "false".equals(metadata.annotations().get(ANNOTATION));
  }

  private static boolean isMarkedIn(List<Claim> claims) {
    return Claim.anyOf(claims, Claim.Field.FIELDS).test(MARK);
  }
}
