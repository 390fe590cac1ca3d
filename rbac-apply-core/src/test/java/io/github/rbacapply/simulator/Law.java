package io.github.rbacapply.simulator;

import io.github.rbacapply.model.ObjectKey;
import java.util.Collection;

/** The laws of docs/applying.md. */
enum Law {
  IDEMPOTENT,
  SPELLING_BLIND,
  CONVERGENT,
  NO_GAP,
  NO_EXCESS,
  NOTHING_FOREIGN_IS_LOST,
  CRASH_SAFE,
  CONFINED,
  NO_DEPUTY,
  ISOLATED,
  REVOKING,
  OWN_ACCESS,
  REWRITTEN_ONCE;

  /** A law does not hold. */
  static final class Violation extends RuntimeException {
    private static final long serialVersionUID = 1;
    final Law law;

    Violation(Law law, String what) {
      super(law + ": " + what, null, false, false);
      this.law = law;
    }
  }

  void require(boolean holds, String what, Object subject) {
    if (!holds) {
      throw new Violation(
          this, what + " " + (subject instanceof ObjectKey key ? Notation.name(key) : subject));
    }
  }

  void requireNone(Collection<?> offenders, String what) {
    require(offenders.isEmpty(), what, offenders);
  }
}
