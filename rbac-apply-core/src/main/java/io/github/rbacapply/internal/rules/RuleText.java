package io.github.rbacapply.internal.rules;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Rule;
import java.util.Collection;

/** Rules as they appear in messages. */
public final class RuleText {
  private static final int LENGTH = 400;

  private RuleText() {}

  /** Returns the rules in quotes on one line, cut short if they are long. */
  public static String of(Collection<Rule> rules) {
    return '"'
        + Text.shortened(rules.stream().map(Rule::toString).collect(joining("; ")), LENGTH)
        + '"';
  }
}
