package io.github.rbacapply.cli;

import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Policy;
import io.kubernetes.client.openapi.ApiClient;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "apply",
    description = "Create, update, replace and, with --owner, prune.",
    sortOptions = false)
final class ApplyCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin InputOptions input = new InputOptions();
  @Mixin PolicyOptions choices = new PolicyOptions();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin OutputOptions output = new OutputOptions();

  ApplyCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Policy policy = choices.policy();
    Supplier<ApiClient> client = cluster.connect(terminal);
    Desired desired = input.load(terminal, () -> LiveCatalog.read(client.get()));
    input.refuseEmptyInputs(choices, desired);
    desired.findings().forEach(terminal::note);
    RbacApplier applier =
        cluster
            .applier(client.get())
            .listener(new Progress(terminal))
            .build()
            .withPolicy(defaults -> policy);
    Report report = applier.apply(desired.bundle());
    int status = new Results(terminal, output, desired.findings()).print(report);
    return Math.max(
        status, input.reportStillWide(report.outcomes().stream().map(Outcome::change), terminal));
  }
}
