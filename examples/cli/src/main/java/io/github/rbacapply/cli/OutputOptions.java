package io.github.rbacapply.cli;

import picocli.CommandLine.Option;

/** The choice between text for people and JSON for programs. */
final class OutputOptions {
  enum Format {
    TEXT,
    JSON
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "text|json",
      description = "The output's format; text by default.")
  Format format = Format.TEXT;

  boolean isJson() {
    return format == Format.JSON;
  }
}
