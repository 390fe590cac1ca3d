package io.github.rbacapply.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LineStreamTest {
  @Test
  void errorOnTheExecutor_endsTheStream() {
    var stream = new LineStream(Runnable::run, () -> {}, line -> {});
    stream.start(
        () -> {
          throw new NoClassDefFoundError("planted");
        },
        http -> null);
    assertThat(stream.result).isCompletedExceptionally();
  }

  @Test
  void executorThatIsOutOfThreads_endsTheStream() {
    var stream =
        new LineStream(
            task -> {
              throw new InternalError("unable to create native thread");
            },
            () -> {},
            line -> {});
    stream.fail(new IllegalStateException("planted"));
    assertThat(stream.result).isCompletedExceptionally();
  }
}
