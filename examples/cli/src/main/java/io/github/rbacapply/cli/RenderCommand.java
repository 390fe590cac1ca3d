package io.github.rbacapply.cli;

import io.github.rbacapply.manifest.Manifests;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "render",
    description = "Print the RBAC objects and accounts as canonical YAML. Needs no cluster.",
    sortOptions = false)
final class RenderCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin InputOptions input = new InputOptions();
  @Mixin OutputOptions output = new OutputOptions();

  RenderCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Desired desired = input.load(terminal);
    desired.findings().forEach(terminal::note);
    if (output.isJson()) {
      terminal.print(Json.of(desired.bundle()));
    } else {
      terminal.out().print(Manifests.toYaml(desired.bundle()));
    }
    return ExitStatus.DONE;
  }
}
