package io.github.rbacapply.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ParallelTest {
  private static final List<Integer> ITEMS = IntStream.range(0, 100).boxed().toList();

  private final ExecutorService pool = Executors.newCachedThreadPool();

  @AfterEach
  void stop() {
    pool.shutdownNow();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void usesAllItsThreadsAndNoMore(boolean callerHelps) {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    var allFour = new CountDownLatch(4);
    List<Integer> results =
        new Parallel(pool, 4, callerHelps)
            .map(
                ITEMS,
                item -> {
                  threads.add(Thread.currentThread());
                  allFour.countDown();
                  Uninterruptibles.awaitUninterruptibly(allFour);
                  return item;
                });
    assertThat(results).isEqualTo(ITEMS);
    assertThat(threads).hasSize(4);
  }

  @Test
  void calledOnTheOnlyThreadOfItsExecutor_finishes() throws Exception {
    ExecutorService single = Executors.newSingleThreadExecutor();
    try {
      assertThat(single.submit(() -> new Parallel(single, 4, true).map(ITEMS, i -> i)).get())
          .isEqualTo(ITEMS);
    } finally {
      single.shutdownNow();
    }
  }

  @Test
  void executorShutDown_theCallerDoesTheWork() {
    pool.shutdown();
    assertThat(new Parallel(pool, 4, true).map(ITEMS, i -> i)).isEqualTo(ITEMS);
  }

  @RepeatedTest(50)
  void whatTheWorkThrows_reachesTheCaller() {
    var thrown = new IllegalStateException();
    assertThatThrownBy(
            () ->
                new Parallel(pool, 4, true)
                    .forEach(
                        ITEMS,
                        item -> {
                          throw thrown;
                        }))
        .isSameAs(thrown);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void interrupt_reachesAllTheWork_andStaysSet(boolean callerHelps) {
    Thread caller = Thread.currentThread();
    var started = new AtomicInteger();
    List<Boolean> interrupted =
        new Parallel(callerHelps ? Executors.newWorkStealingPool(4) : pool, 4, callerHelps)
            .map(
                ITEMS,
                item -> {
                  if (started.incrementAndGet() == 4) {
                    caller.interrupt();
                  }
                  Retries.sleep(Duration.ofHours(1));
                  return Thread.currentThread().isInterrupted();
                });
    assertThat(Thread.interrupted()).isTrue();
    assertThat(interrupted).hasSize(100).containsOnly(true);
  }

  @Test
  void executorShutDownInMidCall_interruptsOnlyTheWorkInFlight() {
    List<Boolean> interrupted =
        new Parallel(pool, 4, true)
            .map(
                ITEMS,
                item -> {
                  if (item == 10) {
                    pool.shutdownNow();
                  }
                  Retries.sleep(Duration.ofMillis(2));
                  return Thread.currentThread().isInterrupted();
                });
    assertThat(interrupted).filteredOn(was -> was).hasSizeLessThan(4);
  }

  @Test
  void busyExecutor_isLeftWithNoTaskOfOurs() {
    var busy = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    try {
      busy.execute(() -> Retries.sleep(Duration.ofHours(1)));
      assertThat(new Parallel(busy, 4, true).map(ITEMS, i -> i)).isEqualTo(ITEMS);
      assertThat(busy.getQueue()).isEmpty();
    } finally {
      busy.shutdownNow();
    }
  }
}
