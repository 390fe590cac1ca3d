package io.github.rbacapply.internal.testkit.install;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.net.UrlEscapers;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.server.Polling;
import io.github.rbacapply.model.Kind;
import io.kubernetes.client.openapi.ApiClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Creates or overwrites objects, as an administrator.
 *
 * @param admin the client
 * @param defaultNamespace for objects that name none; asked only if there is one
 * @param createNamespace makes a namespace unless it exists
 */
public record Installer(
    ApiClient admin, Supplier<String> defaultNamespace, Consumer<String> createNamespace) {
  private static final String STRICT = "?fieldValidation=Strict";

  /** Installs namespaces and CRDs, waits until those are served, and installs the rest. */
  public void install(List<Document> documents) {
    documents.stream().filter(Document::isNamespace).forEach(this::write);
    List<Document> definitions = documents.stream().filter(Document::isDefinition).toList();
    definitions.forEach(this::write);
    definitions.forEach(this::awaitServed);
    documents.stream()
        .filter(document -> !document.isNamespace() && !document.isDefinition())
        .forEach(this::write);
  }

  private void write(Document document) {
    if (document.isNamespace()) {
      createNamespace.accept(document.name());
    }
    String collection = collection(document);
    Clients.Reply reply = Clients.send(admin, "POST", collection + STRICT, document.json());
    if (reply.code() == 409) {
      // A patch would keep rules that the manifest has dropped. A PUT would drop what the server
      // has assigned, such as the address of a Service.
      String method = document.apiVersion().startsWith(Kind.RBAC_GROUP + "/") ? "PUT" : "PATCH";
      String path = collection + "/" + escape(document.name()) + STRICT;
      reply = Clients.send(admin, method, path, document.json());
    }
    reply.orThrow("install " + document);
  }

  /** Returns the path at which an object is created, and makes its namespace if need be. */
  public String collection(Document document) {
    Optional<JsonElement> resource = discover(document.apiVersion(), document.kind());
    checkState(
        resource.isPresent(),
        "Could not install %s: the cluster does not serve that kind in %s. Install its CRD too, or"
            + " correct the apiVersion. The in-memory cluster has only RBAC, accounts and"
            + " namespaces: use @RealCluster for other kinds.",
        document,
        document.apiVersion());
    String plural = JsonTree.string(resource.get(), "name");
    if (!JsonTree.string(resource.get(), "namespaced").equals("true")) {
      return root(document.apiVersion()) + "/" + plural;
    }
    String namespace =
        document.namespace().isEmpty() ? defaultNamespace.get() : document.namespace();
    createNamespace.accept(namespace);
    return root(document.apiVersion()) + "/namespaces/" + escape(namespace) + "/" + plural;
  }

  private Optional<JsonElement> discover(String apiVersion, String kind) {
    String resources = Clients.send(admin, "GET", root(apiVersion), null).text();
    return JsonTree.items(JsonTree.parseOrEmpty(resources), "resources").stream()
        .filter(resource -> JsonTree.string(resource, "kind").equals(kind))
        .filter(resource -> !JsonTree.string(resource, "name").contains("/"))
        .findFirst();
  }

  private void awaitServed(Document definition) {
    JsonObject spec = JsonTree.object(definition.json(), "spec");
    for (JsonElement version : JsonTree.items(spec, "versions")) {
      if (JsonTree.string(version, "served").equals("true")) {
        String apiVersion = JsonTree.string(spec, "group") + "/" + JsonTree.string(version, "name");
        Polling.untilOrThrow(Duration.ofSeconds(30), () -> whyUnserved(definition, apiVersion));
      }
    }
  }

  /** Discovery lists a resource only once it is established. */
  private Optional<String> whyUnserved(Document definition, String apiVersion) {
    String path = collection(definition) + "/" + escape(definition.name());
    JsonObject stored = Clients.send(admin, "GET", path, null).orThrow("read " + definition);
    for (JsonElement condition : JsonTree.items(stored, "status", "conditions")) {
      checkState(
          !JsonTree.string(condition, "type").equals("NamesAccepted")
              || !JsonTree.string(condition, "status").equals("False"),
          "%s cannot be served: %s. Give it names that no other CRD of its group has.",
          definition,
          JsonTree.string(condition, "message"));
    }
    return discover(apiVersion, JsonTree.string(stored, "status", "acceptedNames", "kind"))
            .isPresent()
        ? Optional.empty()
        : Optional.of(definition + " is not served as " + apiVersion + ": " + stored.get("status"));
  }

  private static String root(String apiVersion) {
    return (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion;
  }

  private static String escape(String segment) {
    return UrlEscapers.urlPathSegmentEscaper().escape(segment);
  }
}
