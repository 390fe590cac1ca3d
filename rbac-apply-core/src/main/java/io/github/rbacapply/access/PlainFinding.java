package io.github.rbacapply.access;

import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The one implementation of {@link Finding}. */
record PlainFinding(
    Finding.Code code, Optional<ObjectKey> key, String message, String fix, List<Rule> rules)
    implements Finding {
  /** Creates the finding, with its text made printable. */
  PlainFinding {
    message = Text.printable(message);
    fix = Text.printable(fix);
    rules = List.copyOf(rules);
  }

  @Override
  public String toString() {
    return "%s [%s] %s%s %s"
        .formatted(
            severity().name().toLowerCase(Locale.ROOT),
            code.id(),
            key.map(object -> object + ": ").orElse(""),
            message,
            fix);
  }
}
