package io.github.rbacapply;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import java.util.function.Supplier;

/** Values that are worked out once, when they are first needed. */
@Internal
public final class Lazy {
  private Lazy() {}

  /** Guava's own result is no {@link Supplier} in its android flavour, which frameworks may pin. */
  public static <T> Supplier<T> of(Supplier<T> value) {
    var once = Suppliers.memoize(value::get);
    return () -> requireNonNull(once.get());
  }
}
