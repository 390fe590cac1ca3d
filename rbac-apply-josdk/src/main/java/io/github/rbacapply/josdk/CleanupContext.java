package io.github.rbacapply.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import java.lang.reflect.Proxy;
import java.util.Optional;

/**
 * The {@link Context} for a resource that is being deleted. The SDK makes one only under its own
 * finalizer. This is a proxy, since the interface grows with each version of the SDK.
 */
final class CleanupContext {
  private CleanupContext() {}

  @SuppressWarnings("unchecked") // A class literal has no type argument.
  static <P extends HasMetadata> Context<P> of(P primary, EventSourceContext<P> controller) {
    return (Context<P>)
        Proxy.newProxyInstance(
            Context.class.getClassLoader(),
            new Class<?>[] {Context.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "getClient" -> controller.getClient();
                  case "getControllerConfiguration" -> controller.getControllerConfiguration();
                  case "getPrimaryCache" -> controller.getPrimaryCache();
                  case "getPrimaryResource" -> primary;
                  case "getRetryInfo" -> Optional.empty();
                  default ->
                      throw new UnsupportedOperationException(
                          "Context.%s is at hand in a cleanup only if the dependent implements Deleter."
                              .formatted(method.getName()));
                });
  }
}
