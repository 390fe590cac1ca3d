package io.github.rbacapply.testkit.check;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.testkit.RecordedRequest;
import io.github.rbacapply.testkit.ShippedOperator;
import io.github.rbacapply.testkit.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Tests the RBAC of any operator with its own custom resources. The operator is its own oracle:
 * whatever has happened, access must end as it is after a fresh install of the same resource.
 *
 * <pre>
 * &#64;RealCluster
 * class WidgetRbacTest {
 *   &#64;TestFactory
 *   Stream&lt;DynamicTest&gt; rbac(TestCluster cluster) {
 *     return OperatorCheck.of(ShippedOperator.from("deploy"), launch -&gt; launch.java(Main.class))
 *         .samples("samples/small.yaml", "samples/large.yaml")
 *         .tests(cluster);
 *   }
 * }
 * </pre>
 *
 * <p>Each {@link Scenario} is a test. One that cannot apply, such as an edit with one sample, is
 * skipped with the reason. This class is a builder, and is not thread-safe.
 */
public final class OperatorCheck {
  private final Release release;
  private final Map<Scenario, String> leftOut = new EnumMap<>(Scenario.class);
  private List<Sample> samples = List.of();
  private Optional<Release> confined = Optional.empty();
  private Optional<Release> earlier = Optional.empty();
  private Optional<Path> rightsFile = Optional.empty();
  private Predicate<RecordedRequest> expectedDenials = request -> false;
  private Duration quiet = Duration.ofSeconds(5);
  private Duration limit = Duration.ofMinutes(1);

  private OperatorCheck(Release release) {
    this.release = release;
  }

  /**
   * Begins a check. The operator watches all namespaces if {@code shipped} lets it list its
   * resources in all, and otherwise those that {@link Launch#watchedNamespaces} names.
   */
  public static OperatorCheck of(ShippedOperator shipped, Starter starter) {
    return new OperatorCheck(release("the operator", shipped, starter, false));
  }

  /**
   * Sets the custom resources to test with, one to a file. They should grant different things, and
   * must be of one kind. All take the name of the first, and go in namespaces of the test. Objects
   * that come before the resource in its file, such as a Secret, are installed beside it.
   *
   * @param source a file, a folder or a resource, as {@link TestCluster#install} finds it
   * @throws InvalidInputException if one is missing, or of another kind than the first
   */
  @CanIgnoreReturnValue
  public OperatorCheck samples(String source, String... more) {
    samples = Sample.read(Lists.asList(source, more));
    return this;
  }

  /**
   * Sets the manifests that limit the operator to some namespaces, for {@link Scenario#CONFINED}.
   */
  @CanIgnoreReturnValue
  public OperatorCheck confinedBy(ShippedOperator shipped) {
    confined = Optional.of(release("the confined operator", shipped, release.starter(), true));
    return this;
  }

  /** Sets an earlier release that understands the first sample, for {@link Scenario#UPGRADE}. */
  @CanIgnoreReturnValue
  public OperatorCheck upgradedFrom(ShippedOperator shipped, Starter starter) {
    earlier = Optional.of(release("the earlier release", shipped, starter, false));
    return this;
  }

  /** Leaves a scenario out. Its test is skipped with this reason. */
  @CanIgnoreReturnValue
  public OperatorCheck without(Scenario scenario, String reason) {
    checkArgument(!reason.isBlank(), "Say why %s is left out.", scenario);
    leftOut.put(scenario, reason);
    return this;
  }

  /** Lets these requests be denied, as when the operator probes for something optional. */
  @CanIgnoreReturnValue
  public OperatorCheck expectingDenials(Predicate<? super RecordedRequest> requests) {
    expectedDenials = expectedDenials.or(requests);
    return this;
  }

  /**
   * Sets how long the check waits.
   *
   * @param quiet how long the operator must do nothing new to count as done; 5 seconds by default
   * @param limit how long one step may take, a start included; a minute by default
   */
  @CanIgnoreReturnValue
  public OperatorCheck waiting(Duration quiet, Duration limit) {
    checkArgument(
        quiet.toMillis() > 0 && quiet.compareTo(limit) < 0,
        "The quiet, %s, must be positive and shorter than the limit, %s.",
        quiet,
        limit);
    this.quiet = quiet;
    this.limit = limit;
    return this;
  }

  /**
   * Adds tests that derive the {@linkplain ShippedOperator#withLeastRights least rights} from the
   * scenarios, and run them all again under those, with another resource in other namespaces. If
   * all pass, the accounts, roles and bindings are written to {@code file}.
   */
  @CanIgnoreReturnValue
  public OperatorCheck derivingRights(Path file) {
    rightsFile = Optional.of(file);
    return this;
  }

  /**
   * Returns the tests, for a {@code @TestFactory} under {@code @RealCluster}. They must run in
   * order. The operator stops after the last, or when the stream is closed.
   *
   * @throws IllegalStateException if there is no sample
   */
  public Stream<DynamicTest> tests(TestCluster cluster) {
    checkState(
        !samples.isEmpty(), "The check has no custom resource to test with. Call samples first.");
    var setup =
        new Setup(
            release,
            samples,
            confined,
            earlier,
            Map.copyOf(leftOut),
            expectedDenials,
            quiet,
            limit);
    return new Run(cluster, setup).tests(rightsFile);
  }

  private static Release release(
      String name, ShippedOperator shipped, Starter starter, boolean confined) {
    return new Release(
        name, requireNonNull(shipped, "shipped"), requireNonNull(starter, "starter"), confined);
  }
}
