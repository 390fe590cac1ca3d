package io.github.rbacapply.cli;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.access.AccessDiff;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Plan;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Prints a plan or a report, and returns the exit status. Text only counts what is unchanged. */
record Results(Terminal terminal, OutputOptions output, List<Finding> findings) {
  int print(Plan plan, AccessDiff access) {
    if (output.isJson()) {
      terminal.print(
          withRemarks(
              new Json()
                  .with("converged", plan.isConverged())
                  .withEach(
                      "changes",
                      plan.changes(),
                      change ->
                          Json.of(change)
                              .with("failure", change.refusal().map(Json::of).orElse(null)))
                  .withEach("gained", access.gained(), Json::of)
                  .withEach("lost", access.lost(), Json::of)
                  .withEach("gainedByHolders", access.gainedByHolders().entrySet(), Json::of)
                  .withEach("lostByHolders", access.lostByHolders().entrySet(), Json::of),
              plan.searchFailures(),
              plan.notes()));
    } else {
      plan.changes().stream()
          .filter(change -> change.action() != Action.NONE || !change.notes().isEmpty())
          .map(Flags::addedTo)
          .forEach(terminal::print);
      printRemarks(plan.searchFailures(), plan.notes());
      if (!access.isEmpty()) {
        terminal.print("\n" + access + "\n");
      }
      String counts =
          counts(
              plan.changes().stream().map(Change::action),
              action -> action == Action.NONE ? "unchanged" : "to " + Json.word(action));
      terminal.print("Plan: " + counts + "." + (access.isEmpty() ? " No access changes." : ""));
    }
    return status(
        Stream.concat(
                plan.changes().stream().flatMap(change -> change.refusal().stream()),
                plan.searchFailures().stream())
            .toList());
  }

  int print(Report report) {
    if (output.isJson()) {
      terminal.print(
          withRemarks(
              new Json()
                  .with("success", report.isSuccess())
                  .withEach(
                      "outcomes",
                      report.outcomes(),
                      outcome ->
                          Json.of(outcome.change())
                              .with("status", Json.word(outcome.status()))
                              .with("failure", outcome.failure().map(Json::of).orElse(null))),
              report.searchFailures(),
              report.notes()));
    } else {
      report.outcomes().stream()
          .filter(
              outcome ->
                  outcome.status() != Outcome.Status.UNCHANGED
                      || !outcome.change().notes().isEmpty())
          .map(Flags::addedTo)
          .forEach(terminal::print);
      printRemarks(report.searchFailures(), report.notes());
      terminal.print(
          (report.isSuccess() ? "Done: " : "Incomplete: ")
              + counts(
                  report.outcomes().stream().map(Outcome::status),
                  status -> Json.word(status).replace('-', ' '))
              + ".");
    }
    return status(report.failures());
  }

  private Json withRemarks(Json json, List<Failure> searchFailures, List<String> notes) {
    return json.withEach("searchFailures", searchFailures, Json::of)
        .with("notes", notes.stream().map(Flags::addedTo).toList())
        .withEach("findings", findings, Json::of);
  }

  private void printRemarks(List<Failure> searchFailures, List<String> notes) {
    searchFailures.forEach(failure -> terminal.print("failed " + Flags.addedTo(failure.message())));
    notes.forEach(note -> terminal.print("note: " + Flags.addedTo(note)));
  }

  private static int status(List<Failure> failures) {
    return failures.isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private static <T extends Enum<T>> String counts(Stream<T> values, Function<T, String> word) {
    var counts = new TreeMap<T, Integer>();
    values.forEach(value -> counts.merge(value, 1, Integer::sum));
    return counts.isEmpty()
        ? "no objects"
        : counts.entrySet().stream()
            .map(count -> count.getValue() + " " + word.apply(count.getKey()))
            .collect(joining(", "));
  }
}
