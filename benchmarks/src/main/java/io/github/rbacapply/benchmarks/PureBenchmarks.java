package io.github.rbacapply.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.plan.ObjectOutcome;
import io.github.rbacapply.plan.Planner;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Reconciliation;
import io.github.rbacapply.plan.Rehearsal;
import io.github.rbacapply.plan.Snapshot;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * How the pure code scales: each benchmark runs at two sizes, ten times apart, in a 512 MB heap.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 6, time = 1)
@Measurement(iterations = 10, time = 1)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms512m", "-Xmx512m"})
@SuppressWarnings("NullAway.Init") // JMH calls the setup methods.
public class PureBenchmarks {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("benchmark"));

  /** A binding of which a tenth of the subjects change. */
  @State(Scope.Benchmark)
  public static class Subjects {
    @Param({"2000", "20000"})
    public int size;

    Binding desired;
    Stored actual;

    /** Builds the input. */
    @Setup
    public void build() {
      desired = binding(size / 10);
      actual = Stored.of(binding(0));
    }

    private Binding binding(int first) {
      return Workloads.binding("ns", 0)
          .withSubjects(
              IntStream.range(first, first + size)
                  .mapToObj(i -> Subject.account("ns", "account-" + i))
                  .toList());
    }
  }

  /** Owned bindings of which a tenth are new, a tenth change and a tenth are pruned. */
  @State(Scope.Benchmark)
  public static class Objects {
    @Param({"5000", "50000"})
    public int size;

    Bundle desired;
    List<Stored> actual;

    /** Builds the input. */
    @Setup
    public void build() {
      actual =
          Workloads.bindings("ns", size).objects().stream().map(PureBenchmarks::stored).toList();
      desired =
          Bundle.of(
              IntStream.range(size / 10, size + size / 10)
                  .mapToObj(
                      i ->
                          i % 10 == 0
                              ? Workloads.binding("ns", i)
                                  .withSubjects(List.of(Subject.user("other")))
                              : Workloads.binding("ns", i))
                  .toList());
    }
  }

  /** Owned bindings, each with a subject of its own, that all change their role. */
  @State(Scope.Benchmark)
  public static class Replaces {
    @Param({"500", "5000"})
    public int size;

    @Param({"REPLACE", "RECREATE"})
    public RoleRefChange how = RoleRefChange.REPLACE;

    Bundle desired;
    List<Stored> actual;

    /** Builds the input. */
    @Setup
    public void build() {
      List<Binding> old = Workloads.bindings("ns", size).objects(Binding.class);
      actual = old.stream().map(PureBenchmarks::stored).toList();
      desired =
          Bundle.of(
              old.stream()
                  .map(
                      each ->
                          Binding.of(each.key(), RoleRef.clusterRole("other"))
                              .withSubjects(each.subjects()))
                  .toList());
    }
  }

  /** The same rights, grouped differently, so that no rule can be matched as written. */
  @State(Scope.Benchmark)
  public static class Rules {
    @Param({"100", "1000"})
    public int size;

    List<Rule> held;
    List<Rule> wanted;

    /** Builds the input. */
    @Setup
    public void build() {
      held =
          IntStream.range(0, size)
              .mapToObj(
                  i -> Rule.onResource("group" + i % 20, "resource" + i, "get", "list", "watch"))
              .toList();
      wanted =
          IntStream.range(0, size)
              .mapToObj(i -> Rule.onResource("group" + i % 20, "resource" + i, "get", "list"))
              .toList();
    }
  }

  /** Rules for named objects, held through a mixture of wildcards and names. */
  @State(Scope.Benchmark)
  public static class Wildcards {
    @Param({"100", "1000"})
    public int size;

    List<Rule> held;
    List<Rule> wanted;

    /** Builds the input. */
    @Setup
    public void build() {
      held =
          IntStream.range(0, size)
              .mapToObj(
                  i ->
                      switch (i % 3) {
                        case 0 -> Rule.onResource("*", "resource" + i, "get", "list");
                        case 1 -> Rule.onResource("group" + i, "*", "*");
                        default ->
                            Rule.onResource("group" + i, "resource" + i, "*")
                                .named("a" + i, "b" + i);
                      })
              .toList();
      wanted =
          IntStream.range(0, size)
              .mapToObj(
                  i ->
                      Rule.onResource("group" + i, "resource" + i, "get", "patch")
                          .named("a" + i, "c"))
              .toList();
    }
  }

  /** Merges one binding, and works out who was added. */
  @Benchmark
  public Set<Subject> merge(Subjects input) {
    return Merge.object(input.desired, input.actual, Policy.defaults()).addedSubjects();
  }

  /** Plans a whole bundle. */
  @Benchmark
  public Plan plan(Objects input) {
    return Planner.plan(input.desired, input.actual, OWNED);
  }

  /** Plans a whole bundle, and orders all its writes as an apply would. */
  @Benchmark
  public List<ObjectOutcome> planAndOrder(Objects input) {
    return carryOut(input.desired, input.actual, OWNED);
  }

  /** The same for a bundle of replaces. */
  @Benchmark
  public List<ObjectOutcome> planAndOrderReplaces(Replaces input) {
    return carryOut(input.desired, input.actual, OWNED.with(input.how));
  }

  /** Compares two lists of rules. */
  @Benchmark
  public List<Rule> coverage(Rules input) {
    return Coverage.missing(input.held, input.wanted);
  }

  /** Compares two lists of rules that have wildcards and names. */
  @Benchmark
  public List<Rule> coverageWithWildcards(Wildcards input) {
    return Coverage.missing(input.held, input.wanted);
  }

  private static Stored stored(RbacObject object) {
    return Stored.of(Merge.object(object, null, OWNED).after().orElseThrow());
  }

  /** Runs a call's state machine to its end, against a server that accepts everything. */
  private static List<ObjectOutcome> carryOut(Bundle desired, List<Stored> actual, Policy policy) {
    ReconcileRequest request = ReconcileRequest.apply(desired, policy);
    List<ObjectOutcome> outcomes =
        Rehearsal.of(Reconciliation.of(request, Snapshot.of(request, actual))).outcomes();
    checkState(outcomes.stream().allMatch(outcome -> outcome.failure().isEmpty()));
    return outcomes;
  }
}
