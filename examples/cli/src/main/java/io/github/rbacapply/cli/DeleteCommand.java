package io.github.rbacapply.cli;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.model.Owner;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "delete", description = "Remove all that --owner owns.", sortOptions = false)
final class DeleteCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = "--owner",
      required = true,
      paramLabel = PolicyOptions.OWNER_LABEL,
      description = "The owner that was given to apply.")
  String owner = "";

  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin OutputOptions output = new OutputOptions();

  DeleteCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Owner leaving = PolicyOptions.parseOwner(owner);
    RbacApplier applier =
        cluster.applier(cluster.connect(terminal).get()).listener(new Progress(terminal)).build();
    return new Results(terminal, output, List.of()).print(applier.ownedBy(leaving).deleteAll());
  }
}
