package io.github.rbacapply.access.internal;

import io.github.rbacapply.access.Finding;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Finding}. */
public record Remark(
    Finding.Code code, Optional<ObjectKey> key, String message, String fix, List<Rule> rules)
    implements Finding {
  /** Creates the finding, with its text made printable. */
  public Remark {
    message = Text.printable(message);
    fix = Text.printable(fix);
    rules = List.copyOf(rules);
  }

  /** Returns a finding about one object, or about the whole bundle if {@code key} is null. */
  public static Remark of(Finding.Code code, @Nullable ObjectKey key, String message, String fix) {
    return new Remark(code, Optional.ofNullable(key), message, fix, List.of());
  }

  /** Returns this finding with the rules that it is about. */
  public Remark withRules(List<Rule> rules) {
    return new Remark(code, key, message, fix, rules);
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
