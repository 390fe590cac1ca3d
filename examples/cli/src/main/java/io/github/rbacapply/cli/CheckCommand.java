package io.github.rbacapply.cli;

import io.github.rbacapply.access.Checks;
import io.github.rbacapply.access.Finding;
import java.util.ArrayList;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "check",
    description = "Find faults that the API server accepts without a word. Needs no cluster.",
    sortOptions = false)
final class CheckCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin InputOptions input = new InputOptions();
  @Mixin OutputOptions output = new OutputOptions();

  CheckCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Desired desired = input.load(terminal);
    var findings = new ArrayList<>(Checks.run(desired.bundle(), desired.catalog()));
    findings.addAll(desired.findings());
    long errors =
        findings.stream().filter(finding -> finding.severity() == Finding.Severity.ERROR).count();
    if (output.isJson()) {
      terminal.print(new Json().withEach("findings", findings, Json::of));
    } else {
      findings.forEach(terminal::print);
      terminal.print(
          "Checked %s: %s, %s."
              .formatted(
                  count(desired.bundle().objects().size(), "object"),
                  count(errors, "error"),
                  count(findings.size() - errors + desired.inputWarnings(), "warning")));
    }
    return errors == 0 ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
