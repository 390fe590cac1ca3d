package io.github.rbacapply.cli;

import static java.util.stream.Collectors.joining;

import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Map;
import java.util.regex.Pattern;

/** What the process is connected to. Results go to {@code out}, all else to {@code err}. */
record Terminal(
    InputStream in,
    PrintWriter out,
    PrintWriter err,
    Map<String, String> environment,
    boolean interactive) {
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\n]]");

  void print(Object result) {
    out.print(printable(result) + "\n");
  }

  void note(Object message) {
    err.print(printable(message) + "\n");
    err.flush();
  }

  /** Escapes as JSON does, so that JSON output keeps its meaning. */
  private static String printable(Object text) {
    return UNPRINTABLE
        .matcher(text.toString())
        .replaceAll(
            match -> match.group().chars().mapToObj("\\\\u%04x"::formatted).collect(joining()));
  }
}
