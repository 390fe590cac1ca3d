package io.github.rbacapply.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@InMemoryCluster
class FaultInjectorTest {
  private final FaultInjector faults = new FaultInjector();
  private final Api admin;
  private final Api api;

  FaultInjectorTest(TestCluster cluster) {
    admin = Api.admin(cluster);
    api = new Api(cluster, faults.wrap(cluster.admin()));
  }

  static Stream<Arguments> answers() {
    return Stream.of(
        Arguments.of(Fault.conflict(), 409, "Conflict"),
        Arguments.of(Fault.tooManyRequests(Duration.ZERO), 429, ""),
        Arguments.of(Fault.serverError(500), 500, "InternalError"),
        Arguments.of(Fault.serverError(504), 504, "Timeout"),
        Arguments.of(Fault.expiredContinueToken(), 410, "Expired"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("answers")
  void answeringFault_hitsOnceAndWritesNothing(Fault fault, int code, String reason) {
    faults.on(ApiRequest::isWrite).inject(fault);
    create("r").is(code).has("reason", reason);
    create("r").is(201);
  }

  @Test
  void tooManyRequests_isPlainTextWithRetryAfter() {
    faults.onRequest(1).inject(Fault.tooManyRequests(Duration.ofSeconds(2)));
    var headers = create("r").headers();
    assertThat(headers.get("Retry-After")).isEqualTo("2");
    assertThat(headers.get("Content-Type")).startsWith("text/plain");
  }

  static Stream<Arguments> throwers() {
    return Stream.of(
        Arguments.of(Fault.droppedConnection(), UncheckedIOException.class, List.of("a", "c")),
        Arguments.of(Fault.lostReply(), UncheckedIOException.class, List.of("a", "b", "c")),
        Arguments.of(Fault.stopBefore(), StoppedException.class, List.of("a")),
        Arguments.of(Fault.stopAfter(), StoppedException.class, List.of("a", "b")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("throwers")
  void throwingFault_onTheSecondOfThreeCreates(Fault fault, Class<?> thrown, List<String> stored) {
    faults.onRequest(2).inject(fault);

    create("a").is(201);
    assertThatThrownBy(() -> create("b")).isInstanceOf(thrown);
    if (faults.isStopped()) {
      assertThatThrownBy(() -> create("c")).isInstanceOf(StoppedException.class);
    } else {
      create("c").is(201);
    }

    assertThat(admin.get(admin.roles()).names()).isEqualTo(stored);
    assertThat(faults.faulted()).extracting(ApiRequest::name).containsExactly("b");
    faults.clear();
    create("d").is(201);
  }

  @Test
  void rules_countOnlyTheirMatches_andTheOldestWins() {
    faults.on(ApiRequest::isWrite).skip(1).times(2).inject(Fault.conflict());
    faults.on(ApiRequest::isWrite).skip(2).always().inject(Fault.serverError(503));
    var codes = new ArrayList<Integer>();
    for (String name : List.of("a", "b", "c", "d", "e")) {
      api.get(api.roles()).is(200);
      codes.add(create(name).code());
    }
    assertThat(codes).containsExactly(201, 409, 409, 503, 503);
  }

  @Test
  void badArguments_areRefused() {
    assertThatThrownBy(() -> faults.onRequest(0).inject(Fault.conflict()))
        .hasMessageContaining("numbered from 1");
    assertThatThrownBy(() -> Fault.serverError(404)).hasMessageContaining("500 to 599");
    assertThatThrownBy(() -> Fault.tooManyRequests(Duration.ofMillis(5)))
        .hasMessageContaining("whole seconds");
  }

  private Api.Answer create(String name) {
    return api.post(api.roles(), "{metadata: {name: " + name + "}}");
  }
}
