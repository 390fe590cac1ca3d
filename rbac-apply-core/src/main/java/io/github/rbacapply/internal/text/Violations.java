package io.github.rbacapply.internal.text;

import java.util.List;

/** The cause of a bundle's refusal: what validation found, with the values at fault. */
public final class Violations extends Exception {
  private static final long serialVersionUID = 1L;

  /** A cause and its fix, and the values that it is about, the most telling one last. */
  public record Violation(String problem, List<String> values) {}

  private final transient List<Violation> all;

  /** Creates the cause from at least one violation. */
  public Violations(List<Violation> all) {
    super(all.get(0).problem(), null, false, false);
    this.all = List.copyOf(all);
  }

  public List<Violation> all() {
    return all;
  }
}
