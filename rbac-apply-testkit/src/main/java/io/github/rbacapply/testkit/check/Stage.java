package io.github.rbacapply.testkit.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import io.github.rbacapply.internal.testkit.state.Scopes;
import io.github.rbacapply.testkit.Installation;
import io.github.rbacapply.testkit.ShippedOperator;
import io.github.rbacapply.testkit.TestCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An operator in a cluster: the steps that a scenario takes, and the waits between them. A failure
 * tells the steps that led to it.
 */
final class Stage {

  final TestCluster cluster;
  final Ledger ledger;
  final Story story = new Story();
  private final Setup setup;
  private final Site site;

  private final List<Resource> deleted = new ArrayList<>();
  private final List<RequestInfo> forbidden = new ArrayList<>();
  private @Nullable Release release;
  private @Nullable Installation installation;
  private @Nullable Running running;
  private @Nullable Resource resource;

  Stage(TestCluster cluster, Setup setup) {
    this.cluster = cluster;
    this.setup = setup;
    ledger = new Ledger(cluster.admin());
    site = new Site(cluster, setup);
    install(setup.release());
  }

  void startControllers() {
    site.startControllers(ledger);
  }

  /** Returns the namespaces for resources under a release that has been installed. */
  List<String> namespacesOf(Release installed) {
    return site.namespacesOf(installed);
  }

  boolean isConfined(Release installed) {
    return !site.watchedBy(installed).isEmpty();
  }

  Optional<Resource> resource() {
    return Optional.ofNullable(resource);
  }

  boolean runs(Release wanted) {
    return running != null && wanted.equals(release);
  }

  Gate gate() {
    return requireNonNull(running).gate;
  }

  Oracle oracle() {
    return new Oracle(ledger.base());
  }

  /** Replaces the manifests, and leaves what the operator has made. */
  void install(Release next) {
    if (!next.equals(release)) {
      requireNoDenial();
      uninstall();
      installation = site.install(next);
      release = next;
      ledger.readBase();
    }
  }

  void start() throws IOException {
    Release current = requireNonNull(release);
    List<String> watched = site.watchedBy(current);
    note(
        "Start %s in namespace %s, watching %s."
            .formatted(
                current.name(),
                cluster.namespace(),
                watched.isEmpty() ? "all namespaces" : String.join(" and ", watched)));
    var gate =
        new Gate(
            ledger,
            new Resource(cluster, setup.samples().get(0), cluster.namespace()).listing(),
            story::write);
    var launch = new Launch(cluster, gate.wrap(requireNonNull(installation).client()), watched);
    running = new Running(current.starter(), launch, gate);
  }

  void stop() throws IOException {
    if (running != null) {
      Running stopped = running;
      running = null;
      stopped.stop(setup.limit());
      forbidden.addAll(stopped.gate.takeForbidden());
      // Or the next one would wait for them to expire.
      stopped.gate.leases().forEach(ledger::remove);
      note("Stop the operator.");
    }
  }

  void create(Sample sample, String namespace) {
    var made = new Resource(cluster, sample, namespace);
    note("Create " + made + " from " + sample.file() + ".");
    made.create();
    resource = made;
  }

  void edit(Sample next) {
    note("Edit it into " + next.file() + ".");
    requireNonNull(resource).editInto(next);
  }

  void delete() {
    note("Delete " + resource + ".");
    requireNonNull(resource).delete();
    deleted.add(resource);
    resource = null;
  }

  /** Begins a step. */
  void note(String step) {
    story.step(step);
    if (running != null) {
      running.gate.nextStep();
    }
  }

  /** Forgets the steps so far, which have led to a state that is known to be right. */
  void recap() {
    story.clear();
    story.step(
        "Run %s %s."
            .formatted(
                requireNonNull(release).name(),
                resource == null
                    ? "with no resource"
                    : "with " + resource + " from " + resource.sample().file()));
  }

  /** Stops the operator, and removes its resources and all that it has made. */
  void wipe() throws IOException {
    stop();
    Stream.concat(deleted.stream(), resource().stream())
        .map(Resource::path)
        .forEach(ledger::remove);
    deleted.clear();
    resource = null;
    ledger.wipe();
    story.clear();
  }

  /** Takes away the rights, and with them the record of denials. */
  void uninstall() {
    if (installation != null) {
      installation.uninstall();
    }
    forbidden.clear();
    installation = null;
    release = null;
  }

  /** Waits until the operator has been quiet, since nothing says what to wait for. */
  State settle() {
    return settle(state -> false);
  }

  /**
   * Waits until the operator has been quiet, or its gate has shut. A twentieth of the quiet is
   * enough once the state looks done.
   */
  State settle(Predicate<State> looksDone) {
    Running operator = requireNonNull(running);
    Gate gate = operator.gate;
    var quiet = new Quiet(setup.quiet(), operator);
    long deadline = System.nanoTime() + setup.limit().toNanos();
    while (true) {
      if (ledger.look("a change that the operator did not send")) {
        gate.noteNews();
      }
      State now = ledger.last();

      requireNoDenial();
      if (gate.isShut()) {
        return now;
      }
      operator.death().ifPresent(cause -> failIdle(cause));
      boolean up = operator.hasStarted() && gate.isReady();
      if (up && (quiet.isFinal() || (quiet.isShort() && looksDone.test(now)))) {
        return now;
      }
      boolean isSilent = gate.quiet().compareTo(setup.quiet()) >= 0;
      if (isSilent && operator.hasStarted() && !operator.hasClient()) {
        failIdle(
            "The Starter took no client, kubeconfig or process from its Launch, so the operator may be running against another cluster.");
      }
      if (System.nanoTime() - deadline > 0) {
        if (up && isSilent) {
          return now;
        }
        String still =
            up
                ? "The operator is still changing things"
                : gate.isReady()
                    ? "The Starter has not returned"
                    : "The operator has not read its custom resources";
        String heading = still + " after " + setup.limit().toSeconds() + " s.";
        if (up && now.repeatedSubjects() > 0) {
          require(heading, KnownFault.GROWING_SUBJECTS.when(true), List.of());
        }
        failIdle(heading);
      }
      quiet.pause();
    }
  }

  /**
   * Waits for a state, and returns how the one that came differs. Deleted resources must be gone.
   */
  List<String> await(State fresh) {
    return differences(settle(now -> resembles(now, fresh)), fresh);
  }

  /** A temporary binding can give the right access while the operator is still at work. */
  boolean resembles(State now, State fresh) {
    return now.written().size() == fresh.written().size() && differences(now, fresh).isEmpty();
  }

  private List<String> differences(State now, State fresh) {
    var problems = new ArrayList<String>();
    for (Resource each : List.copyOf(deleted)) {
      each.remains().ifPresentOrElse(problems::add, () -> deleted.remove(each));
    }
    problems.addAll(oracle().differences(now, fresh));
    return problems;
  }

  /** Fails unless there is no problem. */
  void require(String heading, List<String> problems, List<String> diagnosis) {
    if (!problems.isEmpty()) {
      throw new AssertionError(story.tell(heading, problems, diagnosis));
    }
  }

  /** Fails because the operator does not do its work, with all that may say why. */
  void failIdle(String heading) {
    requireNoDenial();
    ShippedOperator shipped = requireNonNullElse(release, setup.release()).shipped();
    String output = running == null ? "" : running.lastOutput();
    throw new AssertionError(
        story.tell(heading, shipped.usedRights().missingFrom(shipped.bundle()), List.of())
            + (output.isEmpty() ? "" : "\nIts last output was:\n" + output));
  }

  private void requireNoDenial() {
    if (running != null) {
      forbidden.addAll(running.gate.takeForbidden());
    }
    if (!forbidden.isEmpty()) {
      // Admission also answers 403, and some denials are expected.
      List<String> denials = requireNonNull(installation).denials();
      RequestInfo last = forbidden.get(forbidden.size() - 1);
      forbidden.clear();
      require("The operator was denied:", denials, denials.isEmpty() ? List.of() : diagnose(last));
    }
  }

  private List<String> diagnose(RequestInfo denied) {
    if (!requireNonNull(release).misplacedAccounts().isEmpty()) {
      return KnownFault.NAMESPACE_OVERRIDE.when(true);
    }
    List<String> watched = site.watchedBy(release);
    if (watched.isEmpty()
        || watched.contains(denied.namespace())
        || denied.namespace().equals(cluster.namespace())) {
      return List.of();
    }
    ResourceCatalog scopes = Scopes.discover(cluster.admin());
    return scopes.scopeOf(denied.group(), denied.resource()) == ResourceScope.CLUSTER
        ? KnownFault.WATCHED_NAMESPACES.when(true)
        : KnownFault.CLEANUP_OUT_OF_SCOPE.when(!deleted.isEmpty());
  }
}
