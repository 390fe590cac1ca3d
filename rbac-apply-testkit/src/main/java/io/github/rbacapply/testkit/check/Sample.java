package io.github.rbacapply.testkit.check;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.install.Document;
import io.github.rbacapply.internal.testkit.install.ManifestFile;
import io.github.rbacapply.model.InvalidInputException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A custom resource that the user has given.
 *
 * @param file what messages call it
 * @param companions the objects that it needs beside it, such as a Secret
 */
record Sample(String file, Document resource, List<Document> companions) {
  /**
   * Reads the samples, and gives all the name of the first, so that each can be edited into
   * another.
   */
  static List<Sample> read(List<String> sources) {
    List<Sample> samples = ManifestFile.read(sources).stream().map(Sample::of).toList();
    Document first = samples.get(0).resource();
    for (Sample sample : samples) {
      Document own = sample.resource();
      if (!own.kind().equals(first.kind()) || !own.apiVersion().equals(first.apiVersion())) {
        throw new InvalidInputException(
            "%s ends with a %s of %s, but %s with a %s of %s. Put the custom resource last in each file, and check each kind by itself."
                .formatted(
                    sample.file(),
                    own.kind(),
                    own.apiVersion(),
                    first.source(),
                    first.kind(),
                    first.apiVersion()));
      }
    }
    return samples.stream().map(sample -> sample.named(first.name())).toList();
  }

  private static Sample of(ManifestFile file) {
    List<Document> documents = file.documents();
    return new Sample(
        file.name(),
        documents.get(documents.size() - 1),
        documents.subList(0, documents.size() - 1));
  }

  Sample named(String name) {
    return new Sample(file, with(resource, "name", name), companions);
  }

  Document in(String namespace) {
    return with(resource, "namespace", namespace);
  }

  /** Those that lie beside the resource follow it. */
  List<Document> companionsIn(String namespace) {
    return companions.stream()
        .map(
            each ->
                each.namespace().isEmpty() || each.namespace().equals(resource.namespace())
                    ? with(each, "namespace", namespace)
                    : each)
        .toList();
  }

  /** Returns the texts from which an operator could take the name of an object. */
  Stream<String> values() {
    return Stream.concat(Stream.of(resource.name()), values(JsonTree.at(resource.json(), "spec")));
  }

  private static Stream<String> values(JsonElement json) {
    if (json instanceof JsonPrimitive value) {
      return value.isString() ? Stream.of(value.getAsString()) : Stream.empty();
    }
    return Stream.concat(
            JsonTree.items(json).stream(), JsonTree.object(json).asMap().values().stream())
        .flatMap(Sample::values);
  }

  private static Document with(Document document, String field, String value) {
    JsonObject json = document.json().deepCopy();
    JsonTree.object(json, "metadata").addProperty(field, value);
    return new Document(document.source(), json);
  }
}
