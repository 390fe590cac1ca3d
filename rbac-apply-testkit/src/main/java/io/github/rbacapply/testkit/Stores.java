package io.github.rbacapply.testkit;

import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Ties the life of a resource to one test, class or session. */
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
    return getOrCreate(context.getStore(namespace), context.getUniqueId(), creator, type);
  }

  /**
   * Returns the resource of the launcher's session, and closes it when that ends. The root context
   * may not last as long: with several forks, Surefire runs each class under a root of its own.
   */
  static <T extends AutoCloseable> T getOrCreateForSession(
      ExtensionContext context,
      ExtensionContext.Namespace namespace,
      Supplier<T> creator,
      Class<T> type) {
    ExtensionContext.Store store;
    try {
      store = context.getStore(ExtensionContext.StoreScope.LAUNCHER_SESSION, namespace);
    } catch (LinkageError beforeJunit513) {
      store = context.getRoot().getStore(namespace);
    }
    return getOrCreate(store, type.getName(), creator, type);
  }

  private static <T extends AutoCloseable> T getOrCreate(
      ExtensionContext.Store store, String key, Supplier<T> creator, Class<T> type) {
    Held held = store.getOrComputeIfAbsent(key, unused -> new Held(creator.get()), Held.class);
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
