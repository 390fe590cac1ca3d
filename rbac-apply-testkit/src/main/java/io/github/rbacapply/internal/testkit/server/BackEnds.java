package io.github.rbacapply.internal.testkit.server;

import static com.google.common.base.Preconditions.checkState;

import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses a back end: the one named, or else the first that this machine offers. */
public final class BackEnds {
  private static final Logger log = LoggerFactory.getLogger(BackEnds.class);

  private final Settings settings;
  private final List<BackEnd> candidates;
  private final @Nullable BackEnd chosen;
  private final String problem;

  BackEnds(Settings settings, List<BackEnd> candidates) {
    this.settings = settings;
    this.candidates = candidates;
    Optional<String> named = settings.property(Settings.BACK_END);
    var obstacles = new StringBuilder();
    BackEnd usable = null;
    for (BackEnd candidate : candidates) {
      if (usable == null && named.map(candidate.name()::equals).orElse(true)) {
        Optional<String> obstacle = candidate.obstacle();
        obstacle.ifPresent(text -> obstacles.append("\n  " + candidate.name() + ": " + text));
        usable = obstacle.isEmpty() ? candidate : null;
      }
    }
    chosen = usable;
    problem =
        obstacles.isEmpty()
            ? "-D%s=%s names no back end. Use one of %s."
                .formatted(
                    Settings.BACK_END,
                    named.orElse(""),
                    candidates.stream().map(BackEnd::name).toList())
            : "No Kubernetes API server is available. To get one:" + obstacles;
  }

  /** Looks at the machine and chooses. Nothing is started. */
  public static BackEnds choose(Settings settings) {
    return new BackEnds(
        settings,
        List.of(
            new K3sBackEnd(settings),
            new BinariesBackEnd(settings),
            new CondaBackEnd(settings),
            new ExistingBackEnd(settings),
            new K3sStandIn(settings)));
  }

  /** Returns why tests should be skipped. In CI, or with a named back end, they never are. */
  public Optional<String> reasonToSkip() {
    boolean required =
        settings.property(Settings.BACK_END).isPresent()
            || settings.variable("CI").filter("true"::equalsIgnoreCase).isPresent();
    return chosen != null || required ? Optional.empty() : Optional.of(problem);
  }

  /** Starts the chosen back end, or throws an error that says how to get one. */
  public Server start() {
    if (chosen == null) {
      throw new IllegalStateException(problem);
    }
    String version = settings.version();
    Server server;
    try {
      server = chosen.start();
    } catch (IllegalArgumentException badSetting) {
      throw badSetting;
    } catch (IOException | RuntimeException | LinkageError e) {
      return startNextAfter(chosen, e);
    }
    try {
      if (settings.property(Settings.VERSION).isPresent()) {
        requireVersion(server, chosen, version);
      }
      return server;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  private Server startNextAfter(BackEnd failed, Throwable cause) {
    String failure =
        "The %s back end did not start: %s"
            .formatted(
                failed.name(),
                cause instanceof LinkageError
                    ? cause + ". Give all of org.testcontainers one version, 2.0.5 or later."
                    : cause.getMessage());
    if (!failed.mayFailWithoutObstacle() || settings.property(Settings.BACK_END).isPresent()) {
      throw cause instanceof IOException io
          ? new UncheckedIOException(failure, io)
          : new IllegalStateException(failure, cause);
    }
    var rest =
        new BackEnds(
            settings, candidates.subList(candidates.indexOf(failed) + 1, candidates.size()));
    if (rest.chosen == null) {
      throw new IllegalStateException(failure + "\n" + rest.problem, cause);
    }
    log.warn(
        "{}\nUsing {} instead. Pass -D{}={} to go there at once.",
        failure,
        rest.chosen.name(),
        Settings.BACK_END,
        rest.chosen.name());
    return rest.start();
  }

  /** A run that asked for one version must not pass on another. */
  private static void requireVersion(Server server, BackEnd backEnd, String version) {
    JsonObject reply =
        Clients.send(server.admin(), "GET", "/version", null).orThrow("read the version");
    String actual = JsonTree.string(reply, "gitVersion");
    checkState(
        actual.matches("v?" + Pattern.quote(version) + "(\\D.*)?"),
        "-D%s asks for %s, but the %s back end runs %s. Add -D%s=conda, or drop the version.",
        Settings.VERSION,
        version,
        backEnd.name(),
        actual,
        Settings.BACK_END);
  }
}
