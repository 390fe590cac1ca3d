package io.github.rbacapply.cli;

import io.github.rbacapply.access.Finding;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.rewrite.Rewritten;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The bundle after {@code -n}, {@code --move} and {@code --narrow}, and what those found. */
record Desired(Bundle bundle, ResourceCatalog catalog, List<Finding> findings, int inputWarnings) {
  Desired rewritten(Function<Bundle, Rewritten> rewrite) {
    Rewritten result = rewrite.apply(bundle);
    return new Desired(
        result.bundle(),
        catalog,
        Stream.concat(findings.stream(), result.findings().stream()).toList(),
        inputWarnings);
  }
}
