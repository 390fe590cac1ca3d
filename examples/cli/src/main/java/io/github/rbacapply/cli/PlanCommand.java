package io.github.rbacapply.cli;

import io.github.rbacapply.access.AccessDiff;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.Planner;
import io.kubernetes.client.openapi.ApiClient;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    description = "Print what would change, and who would gain or lose which access.",
    sortOptions = false)
final class PlanCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin InputOptions input = new InputOptions();
  @Mixin PolicyOptions choices = new PolicyOptions();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin OutputOptions output = new OutputOptions();

  @Option(
      names = "--actual",
      paramLabel = "FILE",
      description = "Plan against saved kubectl get -o yaml output, with no cluster.")
  @Nullable Path actual;

  PlanCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Policy policy = choices.policy();
    Desired desired;
    Plan plan;
    if (actual == null) {
      Supplier<ApiClient> client = cluster.connect(terminal);
      desired = input.load(terminal, () -> LiveCatalog.read(client.get()));
      plan =
          cluster
              .applier(client.get())
              .build()
              .withPolicy(defaults -> policy)
              .plan(desired.bundle());
    } else {
      List<Stored> stored = readActual(actual);
      desired = input.load(terminal);
      plan = Planner.plan(desired.bundle(), stored, policy);
    }
    input.refuseEmptyInputs(choices, desired);
    desired.findings().forEach(terminal::note);
    AccessDiff access =
        plan.isConverged()
            ? AccessDiff.between(List.of(), List.of())
            : AccessDiff.between(plan.before(), plan.after(), desired.catalog());
    int status = new Results(terminal, output, desired.findings()).print(plan, access);
    return Math.max(status, input.reportStillWide(plan.changes().stream(), terminal));
  }

  private List<Stored> readActual(Path file) {
    if (cluster.within != null) {
      throw new InvalidInputException(
          "--within limits requests, and --actual sends none. Save only those namespaces instead.");
    }
    if (cluster.kinds != null) {
      throw new InvalidInputException(
          "--kinds limits requests, and --actual sends none. Save only those kinds instead.");
    }
    boolean piped = file.equals(InputOptions.STANDARD_INPUT);
    if (piped && input.files.contains(file)) {
      throw new InvalidInputException(
          "-f and --actual cannot both read standard input. Put one in a file.");
    }
    List<Stored> stored =
        piped
            ? Manifests.readActual(terminal.in(), "<stdin>")
            : Manifests.readActual(InputOptions.named(file));
    for (Stored object : stored) {
      if (object.key().kind().isNamespaced() && object.key().namespace().isEmpty()) {
        throw new InvalidInputException(
            file
                + ": "
                + object.key()
                + " has no namespace, so no cluster holds it. Pass the file through render -n first.");
      }
    }
    return stored;
  }
}
