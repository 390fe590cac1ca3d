package io.github.rbacapply.manifest;

import com.google.common.collect.Sets;
import io.github.rbacapply.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Tells whether a directory's manifests, as they are, equal what kustomize would make of them. */
final class Kustomization {
  static final Set<String> FILE_NAMES =
      Set.of("kustomization.yaml", "kustomization.yml", "Kustomization");
  static final String FIX = " Pipe in the output of kubectl kustomize instead.";
  private static final Set<String> INERT = Set.of("apiVersion", "kind", "metadata", "resources");

  private Kustomization() {}

  /** Refuses a kustomization that does anything but list these files. */
  static void check(String text, List<Path> manifests) {
    var documents = new ArrayList<Node>();
    YamlDocuments.forEach(TextReader.clean(text), new InputLimit.ValueCount(), documents::add);
    documents.removeIf(Node.Null.class::isInstance);
    if (documents.size() != 1) {
      throw new LineProblem(1, "the file must hold one document.");
    }
    Fields file = Fields.of(documents.get(0));
    if (file.has("kind")) {
      file.oneOf("kind", List.of("Kustomization"));
    }
    for (String key : Sets.difference(file.keys(), INERT)) {
      Node value = file.node().get(key);
      Node.Size size = value.size();
      if (size.values() > 1 || size.characters() > 0 || value instanceof Node.Unreadable) {
        throw file.fault(key, "may change the objects, and kustomize is not run here.");
      }
    }
    var listed = new TreeSet<String>();
    file.items("resources").forEach(item -> listed.add(item.text().replaceFirst("^\\./", "")));
    for (Path manifest : manifests) {
      String name = String.valueOf(manifest.getFileName());
      if (!listed.remove(name)) {
        throw file.fault("resources", "leaves out " + Text.quoted(name) + " of this directory.");
      }
    }
    if (!listed.isEmpty()) {
      throw file.fault(
          "resources", "lists " + Text.quoted(listed.first()) + ", which is no manifest here.");
    }
  }
}
