package io.github.rbacapply.internal.adapter;

import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Merged;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Merged}. */
record MergedModel<T>(Change change, @Nullable T model) implements Merged<T> {
  @Override
  public Action action() {
    return change.action();
  }

  @Override
  public Optional<T> toWrite() {
    return Optional.ofNullable(model);
  }

  @Override
  public String toString() {
    return change.toString();
  }
}
