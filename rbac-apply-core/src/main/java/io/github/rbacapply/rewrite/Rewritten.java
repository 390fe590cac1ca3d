package io.github.rbacapply.rewrite;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.model.Bundle;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** A rewritten bundle, and what a person should know about the rewrite. */
public final class Rewritten {
  private final Bundle bundle;
  private final List<Finding> findings;

  Rewritten(Bundle bundle, Collection<Finding> findings) {
    this.bundle = bundle;
    this.findings = ImmutableSet.copyOf(findings).asList();
  }

  /** Returns the new bundle. */
  public Bundle bundle() {
    return bundle;
  }

  /** Returns the warnings. Each names its object by the key that it had before the rewrite. */
  public List<Finding> findings() {
    return findings;
  }

  @Override
  public String toString() {
    return Stream.concat(Stream.of(bundle), findings.stream())
        .map(Object::toString)
        .collect(joining("\n"));
  }
}
