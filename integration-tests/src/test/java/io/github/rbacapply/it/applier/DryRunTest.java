package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.apply.Listener;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A cleanup's plan says exactly what the cleanup then does. */
class DryRunTest extends ServerTest {
  private RbacApplier install() {
    create(Role.of(ObjectKey.role(ns, "adopted")));
    succeeds(
        admin()
            .ownedBy(owner)
            .apply(
                Bundle.of(
                    Role.of(ObjectKey.role(ns, "adopted")),
                    Role.of(ObjectKey.role(ns, "manage"), MANAGE_RBAC),
                    reader(ns, "r", "pods"),
                    binding(ns, "b", "r", "ann"))));
    create(binding(ns, "by-admin", "manage", "me"));
    settle();
    recorder.clear();
    return confined(cluster.asUser("me"), ns);
  }

  private void assertForetold(Plan plan, Supplier<Report> cleanup) {
    assertThat(recorder.writes()).isEmpty();
    assertThat(plan.changes())
        .extracting(Change::action)
        .containsExactly(Action.RELEASE, Action.RETAIN, Action.DELETE, Action.DELETE);
    assertThat(succeeds(cleanup.get()).outcomes())
        .extracting(Outcome::change)
        .isEqualTo(plan.changes());
  }

  @Test
  void deleteAll() {
    RbacApplier mine = install().ownedBy(owner);
    assertForetold(mine.planDeleteAll(), mine::deleteAll);
  }

  @Test
  void sweep_whichAsksAboutEachInstanceOnce() {
    RbacApplier anyone = install();
    var asked = new ArrayList<String>();
    Predicate<String> isLive = instance -> !asked.add(instance);
    assertForetold(anyone.planSweepAllExcept(ns, isLive), () -> anyone.sweepAllExcept(ns, isLive));
    assertThat(asked).containsExactly("one", "one");
  }

  @Test
  void callersExecutor_runsTheWork_evenIfTheCallIsOnItsOnlyThread() throws Exception {
    ExecutorService single = Executors.newSingleThreadExecutor();
    try {
      Set<Thread> senders = ConcurrentHashMap.newKeySet();
      RbacApplier applier =
          as(cluster.admin())
              .executor(single)
              .listener(
                  new Listener() {
                    @Override
                    public void requestFinished(
                        Cluster.Request request, int status, Duration took) {
                      senders.add(Thread.currentThread());
                    }
                  })
              .build()
              .ownedBy(owner);
      Bundle desired = Bundle.of(reader(ns, "a"), reader(ns, "b"), reader(ns, "c"));
      assertThat(single.submit(() -> applier.apply(desired)).get().written()).hasSize(3);
      assertThat(senders).containsExactly(single.submit(Thread::currentThread).get());
    } finally {
      single.shutdownNow();
    }
  }
}
