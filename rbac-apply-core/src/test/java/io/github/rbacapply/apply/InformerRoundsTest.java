package io.github.rbacapply.apply;

import static io.github.rbacapply.apply.ScriptedServer.at;
import static io.github.rbacapply.apply.ScriptedServer.await;
import static io.github.rbacapply.fixtures.Rbac.binding;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.apply.ScriptedServer.Answer;
import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.watch.CachedObjects;
import io.github.rbacapply.watch.Informer;
import io.github.rbacapply.watch.InformerHealth;
import io.github.rbacapply.watch.Source;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which request an informer sends next, and when it is believed. */
class InformerRoundsTest {
  private static final String A = "/namespaces/a/";
  private static final String LIST = "limit=2500";
  private static final Binding BINDING = binding("a", "b", "r", "ann");

  private final ScriptedServer server = new ScriptedServer();
  private final TestClock clock = new TestClock();
  private final InformerHealth health = new InformerHealth();
  private final Informer.Context context =
      new Informer.Context(server, Runnable::run, health, clock);
  private final CachedObjects objects =
      new CachedObjects(null, owner -> {}, owner -> {}, owner -> {});
  private final List<Informer<?>> started = new ArrayList<>();
  private Informer<?> informer;
  private Answer watch;

  @BeforeEach
  void listAndWatch() {
    informer = start("a");
    watch = server.list(A, 100, at(90, BINDING));
  }

  @AfterEach
  void stop() {
    started.forEach(Informer::stop);
  }

  @CanIgnoreReturnValue
  private Informer<?> start(String namespace) {
    Informer<?> added =
        objects.addInformer(new ListScope(Kind.ROLE_BINDING, namespace), Source.Part.ALL, context);
    started.add(added);
    added.start();
    return added;
  }

  private Set<ObjectKey> cached() {
    return objects.keysIn(new ListScope(Kind.ROLE_BINDING, "a"));
  }

  private void runOut(Answer open) {
    clock.advance(Duration.ofSeconds(secondsOf(open)));
    open.endWith(200);
  }

  private static int secondsOf(Answer watch) {
    return Integer.parseInt(watch.path().replaceAll(".*timeoutSeconds=(\\d+).*", "$1"));
  }

  @Test
  void droppedWatch_isResumedWithNoListAndNoFailure() {
    watch.event("MODIFIED", at(101, BINDING));
    watch.end().completeExceptionally(new IOException("reset"));
    assertThat(health.failure()).isEmpty();
    assertThat(server.check(150).path()).contains("watch=true", "resourceVersion=101");
  }

  @Test
  void idleConnectionsThatEndedWithTheWatch_areNoFailure() {
    watch.end().completeExceptionally(new IOException("reset"));
    for (int i = 0; i < 6; i++) {
      server.open("?limit=1").end().completeExceptionally(new IOException("reset"));
    }
    assertThat(server.check(150).path()).contains("watch=true");
    assertThat(health.failure()).isEmpty();
  }

  @Test
  void eventThatCannotBeRead_isNotResumedFrom() {
    try {
      watch.onLine().accept("<html>");
    } catch (RuntimeException e) {
      watch.end().completeExceptionally(e);
    }
    assertThat(health.failure()).isPresent();
    assertThat(server.open(A).path()).contains(LIST);
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 429})
  void serverThatHasGoneBack_isListedAgain_andBelievedAfterOneSoundWatch(int endOfWatch) {
    watch.endWith(endOfWatch);
    assertThat(server.check(50).path()).contains(LIST);
    Answer trial = server.list(A, 50);
    assertThat(cached()).isEmpty();
    assertThat(informer.isSynced()).isFalse();

    runOut(trial);
    server.check(50).onOpen().run();
    assertThat(informer.isSynced()).isTrue();
    assertThat(health.failure()).isEmpty();
  }

  @Test
  void watchThatReplaysLostWrites_isNeverBelieved() {
    watch.endWith(200);
    server.check(50);
    Answer trial = server.list(A, 50);
    trial.event("ADDED", at(90, BINDING));
    runOut(trial);

    assertThat(server.check(51).path()).contains(LIST);
    assertThat(health.failure().orElseThrow().message()).contains("Restart the API servers");
    server.list(A, 51);
    assertThat(cached()).isEmpty();
    assertThat(informer.isSynced()).isFalse();
  }

  @Test
  void restoreThatOneInformerNotices_endsTheTrustInAll() {
    Informer<?> other = start("z");
    Answer othersWatch = server.list("/namespaces/z/", 40);
    watch.endWith(200);
    server.check(50);
    assertThat(other.isSynced()).isFalse();
    othersWatch.endWith(200);
    assertThat(server.open("/namespaces/z/").path()).contains(LIST);
  }

  @Test
  void cacheThatIsWrongForNoKnownReason_isListedAgainWithinTenMinutes() {
    for (runOut(watch); !server.open(A).path().contains(LIST); runOut(watch)) {
      watch = server.check(100);
      watch.onOpen().run();
      assertThat(informer.isSynced()).isTrue();
    }
    assertThat(Duration.ofNanos(clock.read()))
        .isBetween(Duration.ofMinutes(4), Duration.ofMinutes(10));
    server.list(A, 100);
    assertThat(cached()).isEmpty();
  }

  @Test
  void watchThatNeverEnds_isNotBelievedPastTenMinutes() {
    clock.advance(Duration.ofMinutes(10));
    assertThat(informer.isSynced()).isFalse();
  }

  @Test
  void queuedListThatCannotBeSent_isTriedAgain() {
    for (int i = 0; i < 4; i++) {
      start("n" + i);
    }
    Informer<?> queued = start("z");
    server.isOutOfThreads = true;
    server.open("/n0/").endWith(500);
    server.isOutOfThreads = false;
    started.stream().filter(each -> each != queued).forEach(Informer::stop);

    assertThat(health.failure().orElseThrow().message()).contains("/z/", "OutOfMemoryError");
    assertThat(server.check(100).path()).contains("/z/", LIST);
  }

  @Test
  void manyInformers_listAFewAtATime_andEndTheirWatchesAtDifferentTimes() {
    for (int i = 0; i < 40; i++) {
      start("n" + i);
    }
    await(() -> server.asked.size() == 2 + 4);
    var seconds = new HashSet<Integer>();
    for (int i = 0; i < 40; i++) {
      seconds.add(secondsOf(server.list("/n" + i + "/", 100)));
    }
    assertThat(seconds).hasSizeGreaterThan(5).allMatch(time -> time >= 40 && time <= 80);
  }
}
