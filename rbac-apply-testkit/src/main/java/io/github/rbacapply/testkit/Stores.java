package io.github.rbacapply.testkit;

import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Ties the life of a resource to one test, class or run. */
final class Stores {
  private Stores() {}

  /**
   * Returns the context's own resource, never its parent's, and closes it when the context ends.
   */
  static <T extends AutoCloseable> T getOrCreate(
      ExtensionContext context,
      ExtensionContext.Namespace namespace,
      Supplier<T> creator,
      Class<T> type) {
    Held held =
        context
            .getStore(namespace)
            .getOrComputeIfAbsent(context.getUniqueId(), id -> new Held(creator.get()), Held.class);
    return type.cast(held.resource());
  }

  // JUnit closes only a CloseableResource before 5.13, and prefers an AutoCloseable since.
  @SuppressWarnings({"deprecation", "try"})
  private record Held(AutoCloseable resource)
      implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    @Override
    public void close() throws Exception {
      resource.close();
    }
  }
}
