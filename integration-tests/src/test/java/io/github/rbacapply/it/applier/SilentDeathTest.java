package io.github.rbacapply.it.applier;

import static io.github.rbacapply.it.applier.Watcher.within;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Scope;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import org.junit.jupiter.api.Test;

/** The part of the informers' contract that takes a watch's whole time, on all clients at once. */
class SilentDeathTest extends HttpStacksTest {
  @Test
  void silentDeath_isNoticedWithinTwoMinutes_andAnIdleWatchCostsNoList() throws IOException {
    Relay relay = closing(new Relay(kubeconfig));
    Scope scope = Scope.of(ns).limitedTo(Kind.ROLE_BINDING);
    var cutOff = new EnumMap<HttpStack, Watcher>(HttpStack.class);
    var idle = new EnumMap<HttpStack, Watcher>(HttpStack.class);
    for (HttpStack stack : HttpStack.values()) {
      cutOff.put(stack, watcher(stack, relay.kubeconfig(), scope));
      cutOff.get(stack).converge(grant(stack.name()));
      idle.put(stack, watcher(stack, kubeconfig, scope));
    }

    relay.silence();
    cutOff.keySet().forEach(stack -> delete(ObjectKey.roleBinding(ns, stack.name())));
    // The JDK's client never gives up a dead HTTP/2 connection, so there it can only be reported.
    Watcher stuck = cutOff.remove(HttpStack.JDK);
    var unheard = new EnumMap<>(cutOff);
    within(
        Duration.ofMinutes(2),
        "news on every client",
        () -> {
          idle.forEach(
              (stack, each) -> assertThat(each.informers.failure()).as("%s", stack).isEmpty());
          unheard.values().removeIf(each -> !each.told.isEmpty());
          return unheard.isEmpty() && stuck.informers.failure().isPresent();
        });

    assertThat(stuck.informers.isSynced()).isFalse();
    cutOff.forEach(
        (stack, watcher) -> {
          assertThat(succeeds(watcher.applier.apply(grant(stack.name()))).written()).hasSize(1);
          assertThat(idle.get(stack).lists).as("lists on %s", stack).hasValue(2);
        });
  }
}
