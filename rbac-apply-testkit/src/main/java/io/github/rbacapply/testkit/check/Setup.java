package io.github.rbacapply.testkit.check;

import io.github.rbacapply.testkit.RecordedRequest;
import io.github.rbacapply.testkit.ShippedOperator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** All that the user has said about a check. */
record Setup(
    Release release,
    List<Sample> samples,
    Optional<Release> confined,
    Optional<Release> earlier,
    Map<Scenario, String> leftOut,
    Predicate<? super RecordedRequest> expectedDenials,
    Duration quiet,
    Duration limit) {
  Setup named(String name) {
    return new Setup(
        release,
        samples.stream().map(sample -> sample.named(name)).toList(),
        confined,
        earlier,
        leftOut,
        expectedDenials,
        quiet,
        limit);
  }

  /**
   * Separate manifests for a confined operator are not among these rights, so they are not run
   * again.
   */
  Setup under(ShippedOperator rights) {
    return new Setup(
        new Release(release.name(), rights, release.starter(), false),
        samples,
        Optional.empty(),
        earlier,
        leftOut,
        expectedDenials,
        quiet,
        limit);
  }
}
