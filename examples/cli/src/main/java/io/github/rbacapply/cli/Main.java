package io.github.rbacapply.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.rbacapply.model.InvalidInputException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code rbac-apply.jar}. */
@Command(
    name = "rbac-apply",
    description = "Makes a cluster's RBAC equal to what manifests say.",
    synopsisSubcommandLabel = "COMMAND",
    footer =
        "%nExit status: 0 done; 1 an object failed or was refused, or check found an error; 2 bad input or usage.")
public final class Main {
  private static final int PROBLEMS_SHOWN = 100;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  private Main() {}

  /** Runs one command and exits. */
  public static void main(String[] arguments) {
    // Not System.out, which hides a failed write.
    var out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
    var err = new PrintWriter(System.err, true, UTF_8);
    System.exit(
        run(new Terminal(System.in, out, err, System.getenv(), isInteractive()), arguments));
  }

  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
  private static boolean isInteractive() {
    return System.console() != null;
  }

  static int run(Terminal terminal, String... arguments) {
    var commands =
        new CommandLine(new Main())
            .addSubcommand(new PlanCommand(terminal))
            .addSubcommand(new ApplyCommand(terminal))
            .addSubcommand(new DeleteCommand(terminal))
            .addSubcommand(new RenderCommand(terminal))
            .addSubcommand(new CheckCommand(terminal))
            .setOut(terminal.out())
            .setErr(terminal.err())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler((e, given) -> badUsage(terminal, e))
            .setExecutionExceptionHandler((e, command, parsed) -> failed(terminal, e));
    commands
        .getCommandSpec()
        .version(
            "rbac-apply "
                + Objects.toString(
                    Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
    int status = commands.execute(arguments);
    if (terminal.out().checkError()) {
      terminal.note("error: the output could not be written.");
      return Math.max(status, ExitStatus.FAILED);
    }
    return status;
  }

  private static int badUsage(Terminal terminal, ParameterException e) {
    terminal.note("error: " + e.getMessage());
    UnmatchedArgumentException.printSuggestions(e, terminal.err());
    terminal.note("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return ExitStatus.BAD_INPUT;
  }

  private static int failed(Terminal terminal, Exception e) throws Exception {
    if (e instanceof InvalidInputException invalid) {
      List<String> problems = invalid.problems();
      problems.stream()
          .limit(PROBLEMS_SHOWN)
          .forEach(problem -> terminal.note("error: " + Flags.addedTo(problem)));
      if (problems.size() > PROBLEMS_SHOWN) {
        terminal.note("error: and more.");
      }
      return ExitStatus.BAD_INPUT;
    }
    if (e instanceof UncheckedIOException) {
      terminal.note("error: " + e.getMessage());
      return ExitStatus.FAILED;
    }
    throw e;
  }
}
