package io.github.rbacapply.manifest;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.manifest.InputLimit.ValueCount;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one text: unwraps its lists, and sorts its objects into ours and others. */
final class TextReader {
  private static final Pattern RESOURCE_NAME = Pattern.compile("[-a-z0-9]++\\.[-a-z0-9.]++");
  private static final Pattern YAML_DOCUMENT = Pattern.compile("\n---\\s++[^{\\[]");

  private final String source;
  private final Purpose purpose;
  private final Contents contents = new Contents();
  private final ValueCount values = new ValueCount();
  private int objects;
  private int valuesKept;

  private TextReader(String source, Purpose purpose) {
    this.source = source;
    this.purpose = purpose;
  }

  static Contents read(String text, String source, Purpose purpose) {
    var reader = new TextReader(source, purpose);
    try {
      String clean = Decoding.clean(text);
      if (JsonDocuments.startsLikeJson(clean)) {
        return readJson(clean, source, purpose);
      }
      YamlDocuments.forEach(clean, reader.values, reader::document);
    } catch (LineProblem fault) {
      reader.contents.refuse(reader.describe("", fault));
    }
    if (reader.objects == 0) {
      reader.contents.warn(source + ": holds no object. Is the file truncated?");
    }
    return reader.contents;
  }

  private static Contents readJson(String text, String source, Purpose purpose) {
    var reader = new TextReader(source, purpose);
    LineProblem jsonFault =
        JsonDocuments.forEach(text, reader.values, reader::document).orElse(null);
    if (jsonFault != null) {
      // JSON with comments, or with YAML after it, is YAML.
      reader = new TextReader(source, purpose);
      try {
        YamlDocuments.forEach(text, reader.values, reader::document);
      } catch (LineProblem yamlFault) {
        boolean inLaterYaml = yamlFault.line > jsonFault.line && YAML_DOCUMENT.matcher(text).find();
        throw inLaterYaml ? yamlFault : jsonFault;
      }
    }
    return reader.contents;
  }

  private void document(Node document) {
    valuesKept = 0;
    if (document instanceof Node.Sequence array) {
      array.items().forEach(item -> entry(item, null));
    } else if (!(document instanceof Node.Null)) {
      entry(document, null);
    }
    values.endDocument(valuesKept);
  }

  private void entry(Node node, @Nullable ObjectType implied) {
    InputLimit.OBJECTS.check(++objects, node.line());
    Fields object;
    ObjectType type;
    List<Node> items = List.of();
    try {
      object = Fields.of(node);
      type = ObjectType.of(object, implied);
      if (type.isList(object)) {
        items = items(object);
      } else {
        type.managedKind(object)
            .ifPresentOrElse(kind -> keep(kind, object), () -> passOver(type, object));
      }
    } catch (LineProblem fault) {
      contents.refuse(describe(nameOf(node), fault));
      return;
    }
    items.forEach(item -> entry(item, type.itemType()));
  }

  private static List<Node> items(Fields list) {
    list.only(List.of("apiVersion", "kind", "metadata", "items"));
    if (!list.keys().contains("items") || list.isBlank("items")) {
      throw list.fault("items", "is missing. Write items: [] for none; is the file truncated?");
    }
    Fields metadata = list.fields("metadata");
    if (!metadata.text("continue").isEmpty()) {
      throw metadata.fault(
          "continue", "is set, so this is one page of a longer list. Save the whole list.");
    }
    return list.items("items");
  }

  private void keep(Kind kind, Fields object) {
    ObjectKey key = ObjectParser.key(kind, object);
    Consumer<LineProblem> warnings = fault -> contents.warn(describe(key.toString(), fault));
    try {
      InputLimit.OBJECT_VALUES.check(object.node().size(), object.node().line());
      InputLimit.OBJECT_CHARACTERS.check(object.node().characters(), object.node().line());
      if (purpose == Purpose.DESIRED) {
        DesiredChecks.checkRendered(object, warnings);
      }
      Stored stored = new ObjectParser(purpose, warnings).read(kind, object);
      if (purpose == Purpose.DESIRED) {
        DesiredChecks.validate(stored.object(), object)
            .forEach(fault -> contents.refuse(describe(key.toString(), fault)));
      }
      contents.add(new Contents.Placed<>(stored, place(object.node().line())));
      valuesKept += object.node().size();
    } catch (LineProblem fault) {
      contents.refuse(describe(key.toString(), fault));
    }
  }

  private void passOver(ObjectType type, Fields object) {
    contents.passedOver.merge(Text.printable(Text.shortened(type.label(), 200)), 1, Integer::sum);
    if (type.looksLikeOurs(object)
        && (!object.has("spec") || object.has("roleRef") || object.has("rules"))) {
      String problem =
          "%s is not Kubernetes RBAC, so the object is passed over. Use %s to apply it."
              .formatted(Text.quoted(type.apiVersion()), type.ourApiVersion());
      contents.warn(describe(nameOf(object.node()), object.fault("apiVersion", problem)));
    }
    if (type.isCustomResourceDefinition() && purpose == Purpose.DESIRED) {
      try {
        noteScope(type, object);
      } catch (LineProblem fault) {
        contents.warn(describe(nameOf(object.node()), fault) + " Its scope stays unknown.");
      }
    }
  }

  private void noteScope(ObjectType type, Fields definition) {
    Fields spec = definition.requiredFields("spec");
    String resource =
        spec.requiredFields("names").requiredText("plural") + "." + spec.requiredText("group");
    if (!RESOURCE_NAME.matcher(resource).matches()) {
      throw spec.fault("names", "and spec.group do not make a resource's name.");
    }
    boolean defaulted = !spec.has("scope") && type.apiVersion().endsWith("/v1beta1");
    ResourceScope scope =
        switch (defaulted ? "Namespaced" : spec.requiredText("scope")) {
          case "Namespaced" -> ResourceScope.NAMESPACED;
          case "Cluster" -> ResourceScope.CLUSTER;
          default -> throw spec.fault("scope", "must be Namespaced or Cluster.");
        };
    contents.addScope(resource, new Contents.Placed<>(scope, place(definition.node().line())));
  }

  /** Returns as much of {@code kind/name} as a faulty object has. */
  private static String nameOf(Node node) {
    return Stream.of(child(node, "kind"), child(child(node, "metadata"), "name"))
        .filter(Node.Scalar.class::isInstance)
        .map(part -> Text.shortened(((Node.Scalar) part).text(), 200))
        .collect(joining("/"));
  }

  private static @Nullable Node child(@Nullable Node node, String key) {
    return node instanceof Node.Mapping mapping ? mapping.entries().get(key) : null;
  }

  private String describe(String object, LineProblem fault) {
    String name = object.isEmpty() ? "" : Text.shortened(object, 400) + ": ";
    return place(fault.line) + ": " + name + fault.problem;
  }

  private String place(int line) {
    return source + ":" + line;
  }
}
