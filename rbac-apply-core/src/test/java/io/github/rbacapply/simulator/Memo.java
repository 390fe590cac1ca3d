package io.github.rbacapply.simulator;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * A state of the production machine, and the states that each input has led to. The machine is
 * pure, so equal histories reach the same instance, and identity can stand for equality.
 */
final class Memo<S> {
  final S state;
  private final Map<Object, Memo<S>> successors = new HashMap<>(2);

  Memo(S state) {
    this.state = state;
  }

  <I> Memo<S> after(I input, BiFunction<S, I, S> transition) {
    return successors.computeIfAbsent(input, unused -> new Memo<>(transition.apply(state, input)));
  }
}
