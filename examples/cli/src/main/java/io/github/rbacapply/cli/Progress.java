package io.github.rbacapply.cli;

import io.github.rbacapply.apply.Listener;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Plan;
import java.time.Duration;

/** Counts finished objects on one line of a terminal, and wipes the line at the end. */
final class Progress implements Listener {
  private final Terminal terminal;
  private int total;
  private int finished;
  private int width;

  Progress(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public synchronized void planned(Plan plan) {
    total = plan.changes().size();
    showCount();
  }

  @Override
  public synchronized void objectFinished(Outcome outcome) {
    finished++;
    if (finished % (1 + total / 100) == 0) {
      showCount();
    }
  }

  @Override
  public synchronized void callFinished(Report report, Duration duration) {
    show(" ".repeat(width) + "\r");
  }

  private void showCount() {
    String count = finished + "/" + total + " objects";
    width = count.length();
    show(count);
  }

  private void show(String line) {
    if (terminal.interactive()) {
      terminal.err().print("\r" + line);
      terminal.err().flush();
    }
  }
}
