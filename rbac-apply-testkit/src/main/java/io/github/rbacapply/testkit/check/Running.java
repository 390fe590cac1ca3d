package io.github.rbacapply.testkit.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One life of the operator. */
final class Running {
  private static final Logger log = LoggerFactory.getLogger(Running.class);

  final Gate gate;
  private final Launch launch;
  private final Future<AutoCloseable> started;

  /** Starts it on another thread, so that a start which hangs meets the check's limit. */
  Running(Starter starter, Launch launch, Gate gate) {
    this.gate = gate;
    this.launch = launch;
    started =
        inBackground(
            () ->
                requireNonNull(
                    starter.start(launch),
                    "The Starter returned null, not what stops the operator."));
  }

  boolean hasStarted() {
    return started.isDone();
  }

  /** Says why it no longer runs, if it does not. */
  Optional<String> death() {
    try {
      if (started.isDone()) {
        Futures.getDone(started);
      }
      return launch.hasEnded()
          ? Optional.of("The operator's process has ended.")
          : Optional.empty();
    } catch (ExecutionException e) {
      return Optional.of(
          Throwables.getCausalChain(e).stream()
              .skip(1)
              .map(Throwable::toString)
              .collect(joining(", caused by ", "The operator did not start: ", "")));
    }
  }

  boolean hasClient() {
    return launch.wasUsed();
  }

  Duration cpuTime() {
    return launch.cpuTime();
  }

  String lastOutput() {
    return launch.lastOutput();
  }

  /** Stops it as a kill would: nothing that it sends from now on reaches the server. */
  void stop(Duration limit) throws IOException {
    gate.shut();
    try {
      // An operator that is still starting has given nothing by which to stop it.
      if (!started.cancel(true)) {
        Uninterruptibles.getUninterruptibly(
            inBackground(
                () -> {
                  started.get().close();
                  return true;
                }),
            limit.toMillis(),
            TimeUnit.MILLISECONDS);
      }
    } catch (ExecutionException | TimeoutException e) {
      log.debug("The operator did not stop cleanly, and can no longer reach the cluster", e);
    } finally {
      launch.close();
    }
  }

  private static <T> Future<T> inBackground(Callable<T> work) {
    var task = new FutureTask<>(work);
    var thread = new Thread(task, "rbac-apply-testkit-operator");
    thread.setDaemon(true);
    thread.start();
    return task;
  }
}
