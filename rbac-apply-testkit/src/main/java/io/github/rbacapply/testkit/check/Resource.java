package io.github.rbacapply.testkit.check;

import com.google.common.net.UrlEscapers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.gson.JsonObject;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.install.Installer;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;
import java.util.List;
import java.util.Optional;

/** The custom resource in one namespace, as its author handles it. */
final class Resource {
  private static final int MOST_CONFLICTS = 50;

  /** The server would drop a misspelt field, and the sample would test something else. */
  private static final String STRICT = "?fieldValidation=Strict";

  private final ApiClient admin;
  private final String collection;
  private final String path;
  private final String namespace;
  private Sample sample;

  Resource(TestCluster cluster, Sample sample, String namespace) {
    this.admin = cluster.admin();
    this.sample = sample;
    this.namespace = namespace;
    collection = installer(cluster).collection(sample.in(namespace));
    path = collection + "/" + UrlEscapers.urlPathSegmentEscaper().escape(sample.resource().name());
  }

  static Installer installer(TestCluster cluster) {
    return new Installer(cluster.admin(), cluster::namespace, cluster::createNamespace);
  }

  Sample sample() {
    return sample;
  }

  String namespace() {
    return namespace;
  }

  boolean isNamespaced() {
    return collection.contains("/namespaces/");
  }

  /** Returns the request by which an operator learns of all such resources. */
  AccessRequest listing() {
    String apiVersion = sample.resource().apiVersion();
    return AccessRequest.to("list")
        .onResource(
            apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/'))),
            collection.substring(collection.lastIndexOf('/') + 1));
  }

  /** Creates it, and returns what the server has stored. */
  @CanIgnoreReturnValue
  JsonObject create() {
    return Clients.send(admin, "POST", collection + STRICT, sample.in(namespace).json())
        .orThrow("create " + sample.resource());
  }

  /** Returns whether the server would accept it. */
  boolean isAcceptable() {
    return Clients.send(admin, "POST", collection + "?dryRun=All", sample.in(namespace).json())
                .code()
            / 100
        == 2;
  }

  /** Keeps the status, the finalizers and whatever else the operator has put in the metadata. */
  void editInto(Sample next) {
    Clients.Reply reply;
    int attempts = 0;
    do {
      JsonObject stored = Clients.send(admin, "GET", path, null).orThrow("read " + this);
      JsonObject metadata = JsonTree.object(stored, "metadata");
      for (String field : List.of("labels", "annotations")) {
        JsonObject values = JsonTree.object(metadata, field);
        values
            .keySet()
            .removeAll(JsonTree.object(sample.resource().json(), "metadata", field).keySet());
        values.asMap().putAll(JsonTree.object(next.resource().json(), "metadata", field).asMap());
        metadata.add(field, values);
      }
      JsonObject edited = next.in(namespace).json();
      edited.add("metadata", metadata);
      edited.remove("status");
      if (stored.has("status")) {
        edited.add("status", stored.get("status"));
      }
      reply = Clients.send(admin, "PUT", path + STRICT, edited);
    } while (reply.code() == 409 && ++attempts < MOST_CONFLICTS);
    reply.orThrow("edit " + sample.file() + " into " + next.file());
    sample = next;
  }

  void delete() {
    Clients.send(admin, "DELETE", path, null).orThrow("delete " + this);
  }

  /** Says why it has not gone, if it has not. */
  Optional<String> remains() {
    Clients.Reply reply = Clients.send(admin, "GET", path, null);
    return reply.code() == 404
        ? Optional.empty()
        : Optional.of(
            "%s is still there, held by the finalizers %s."
                .formatted(
                    this,
                    JsonTree.strings(reply.orThrow("read " + this), "metadata", "finalizers")));
  }

  String path() {
    return path;
  }

  @Override
  public String toString() {
    return sample.resource().kind()
        + " "
        + (isNamespaced() ? namespace + "/" : "")
        + sample.resource().name();
  }
}
