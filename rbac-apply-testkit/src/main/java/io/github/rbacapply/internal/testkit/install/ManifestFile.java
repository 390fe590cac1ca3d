package io.github.rbacapply.internal.testkit.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.io.Resources;
import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonStreamParser;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.model.InvalidInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * A file or resource of manifests.
 *
 * @param name what messages call it
 * @param text its YAML or JSON
 */
public record ManifestFile(String name, String text) {
  /** Reads each source: a file or the manifests directly in a folder, here or on the class path. */
  public static List<ManifestFile> read(List<String> sources) {
    var files = new ArrayList<ManifestFile>();
    for (String source : sources) {
      if (source.isBlank()) {
        throw new InvalidInputException("A manifest's name is empty. Name a file or a resource.");
      }
      try {
        files.addAll(Files.exists(Path.of(source)) ? onDisk(Path.of(source)) : resource(source));
      } catch (IOException e) {
        throw new UncheckedIOException(source + " could not be read: " + e, e);
      }
    }
    return files;
  }

  private static List<ManifestFile> onDisk(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(new ManifestFile(path.toString(), Files.readString(path)));
    }
    var files = new ArrayList<ManifestFile>();
    try (Stream<Path> children = Files.list(path)) {
      for (Path child : children.sorted().toList()) {
        if (Files.isRegularFile(child) && child.toString().matches(".*\\.(ya?ml|json)")) {
          files.addAll(onDisk(child));
        }
      }
    }
    if (files.isEmpty()) {
      throw new InvalidInputException(
          path + " holds no .yaml, .yml or .json file. Name the folder that does.");
    }
    return files;
  }

  private static List<ManifestFile> resource(String name) throws IOException {
    URL url =
        requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), ManifestFile.class.getClassLoader())
            .getResource(name.replaceFirst("^/", ""));
    if (url == null) {
      throw new InvalidInputException(
          "%s is neither a file under %s nor a resource on the class path. Correct the name."
              .formatted(name, Path.of("").toAbsolutePath()));
    }
    return url.getProtocol().equals("file")
        ? onDisk(Path.of(URI.create(url.toString())))
        : List.of(new ManifestFile(name, Resources.toString(url, UTF_8)));
  }

  /** Returns the objects, with the items of a list or an array in its place. */
  public List<Document> documents() {
    var documents = new ArrayList<Document>();
    values().forEach(value -> add(value, documents));
    if (documents.isEmpty()) {
      throw new InvalidInputException(name + " holds no object. Name a file of manifests.");
    }
    return documents;
  }

  /** A JSON file may hold several values in a row, which is not YAML. */
  private List<JsonElement> values() {
    try {
      return name.endsWith(".json") ? ImmutableList.copyOf(new JsonStreamParser(text)) : yaml();
    } catch (JsonParseException e) {
      throw new InvalidInputException(name + " is not JSON. Correct it: " + e.getMessage());
    }
  }

  private List<JsonElement> yaml() {
    var options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    options.setCodePointLimit(Integer.MAX_VALUE);
    options.setNestingDepthLimit(500); // A CRD that embeds a pod's schema is deep.
    var dump = new DumperOptions();
    var yaml =
        new Yaml(new SafeConstructor(options), new Representer(dump), dump, options, new Scalars());
    var values = new ArrayList<JsonElement>();
    try {
      for (Object document : yaml.loadAll(text)) {
        if (document != null) {
          values.add(new Gson().toJsonTree(document));
        }
      }
    } catch (YAMLException e) {
      throw new InvalidInputException(
          name + " is not YAML. Correct it, or render it if it is a template: " + e.getMessage());
    }
    return values;
  }

  private void add(JsonElement json, List<Document> documents) {
    var document = new Document(name, JsonTree.object(json));
    if (json.isJsonArray()) {
      JsonTree.items(json).forEach(item -> add(item, documents));
    } else if (document.kind().endsWith("List") && document.json().has("items")) {
      JsonTree.items(json, "items").forEach(item -> add(item, documents));
    } else if (Stream.of(document.apiVersion(), document.kind(), document.name())
        .anyMatch(String::isEmpty)) {
      throw new InvalidInputException(
          "%s: object %d lacks apiVersion, kind or metadata.name. Add it, or leave the file out."
              .formatted(name, documents.size() + 1));
    } else {
      documents.add(document);
    }
  }

  /** Leaves dates and times as text, as kubectl does. */
  private static final class Scalars extends Resolver {
    @Override
    public Tag resolve(NodeId kind, String value, boolean implicit) {
      Tag tag = super.resolve(kind, value, implicit);
      boolean number = tag.equals(Tag.INT) || tag.equals(Tag.FLOAT);
      return tag.equals(Tag.TIMESTAMP) || (number && value.contains(":")) ? Tag.STR : tag;
    }
  }
}
