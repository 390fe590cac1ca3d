package io.github.rbacapply.internal.testkit.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.RbacObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** The namespaces, and the roles meant for users, that Kubernetes 1.34 starts with. */
public final class BuiltIns {
  private static final String FILE = "built-ins.json";

  private BuiltIns() {}

  static void install(Store store) {
    for (String name : List.of("default", "kube-node-lease", "kube-public", "kube-system")) {
      store.put(
          ResourceType.NAMESPACE,
          Writes.initialize(
              ResourceType.NAMESPACE, JsonTree.of("metadata", JsonTree.of("name", name))));
    }
    JsonElement byPlural = read();
    for (ResourceType type : ResourceType.values()) {
      for (JsonElement object : JsonTree.items(byPlural, type.plural)) {
        store.put(type, Writes.initialize(type, JsonTree.object(object)));
      }
    }
  }

  /** Returns the roles and bindings. */
  public static List<RbacObject> rbac() {
    JsonElement byPlural = read();
    return Stream.of(Kind.values())
        .flatMap(
            kind ->
                JsonTree.items(byPlural, kind.resource()).stream()
                    .map(object -> ObjectReader.read(kind, JsonTree.object(object)).object()))
        .toList();
  }

  private static JsonElement read() {
    try (InputStream file = requireNonNull(BuiltIns.class.getResourceAsStream(FILE), FILE)) {
      return JsonParser.parseString(new String(file.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
