package io.github.rbacapply.manifest;

import io.github.rbacapply.access.GroupResource;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.text.Text;
import java.util.List;
import java.util.regex.Pattern;

/** Reads one text: unwraps its lists, and sorts its objects into ours and others. */
final class TextReader {
  /** Marks that begin a line. Looking behind only where there is one keeps the search quick. */
  private static final Pattern MARKS = Pattern.compile("\uFEFF(?<![^\r\n]\uFEFF)\uFEFF*+");

  private static final Pattern YAML_DOCUMENT = Pattern.compile("\n---\\s++[^{\\[]");

  private final String source;
  private final Purpose purpose;
  private final Contents contents = new Contents();
  private final InputLimit.ValueCount values = new InputLimit.ValueCount();
  private int objects;

  /** What messages call the object that is being read. */
  private String name = "";

  private TextReader(String source, Purpose purpose) {
    this.source = source;
    this.purpose = purpose;
  }

  static Contents read(String text, String source, Purpose purpose) {
    var reader = new TextReader(source, purpose);
    LineProblem jsonFault = null;
    try {
      String clean = clean(text);
      if (JsonDocuments.startsLikeJson(clean)) {
        jsonFault = JsonDocuments.forEach(clean, reader.values, reader::document).orElse(null);
        if (jsonFault == null) {
          return reader.contents;
        }
        // JSON with comments, or with YAML after it, is YAML.
        reader = new TextReader(source, purpose);
      }
      YamlDocuments.forEach(clean, reader.values, reader::document);
    } catch (LineProblem fault) {
      LineProblem cause = fault;
      if (jsonFault != null
          && (fault.line <= jsonFault.line || !YAML_DOCUMENT.matcher(text).find())) {
        cause = jsonFault;
      }
      reader.contents.refuse(cause.describe(source, ""));
    }
    if (reader.objects == 0) {
      reader.contents.warn(source + ": holds no object. Is the file truncated?");
    }
    return reader.contents;
  }

  /** Drops the byte order marks that joining files leaves at the start of lines. */
  static String clean(String text) {
    InputLimit.BYTES.check(text.length(), 1);
    return MARKS.matcher(text).replaceAll("");
  }

  private void document(Node document) {
    if (document instanceof Node.Sequence) {
      document.items().forEach(item -> entry(item, ObjectType.NONE));
    } else if (!(document instanceof Node.Null)) {
      entry(document, ObjectType.NONE);
    }
    values.endDocument();
  }

  private void entry(Node node, ObjectType implied) {
    InputLimit.OBJECTS.check(++objects, node.line());
    String kind = node.get("kind").text();
    String own = node.get("metadata").get("name").text();
    name = Text.shortened(kind.isEmpty() || own.isEmpty() ? kind + own : kind + "/" + own, 400);
    ObjectType type;
    List<Node> items = List.of();
    try {
      Fields object = Fields.of(node);
      type = ObjectType.of(object, implied);
      if (type.isList(object)) {
        items = items(object);
      } else if (purpose == Purpose.DESIRED && ClusterServiceVersion.is(type)) {
        warn(
            object.fault(
                "spec",
                "is read as the accounts, roles and bindings that OLM would make, under other names. Apply them only where OLM does not."));
        ClusterServiceVersion.objects(object).forEach(this::keepImplied);
      } else {
        type.managedKind()
            .ifPresentOrElse(
                ours -> contents.add(parse(ours, object)), () -> passOver(type, object));
      }
    } catch (LineProblem fault) {
      refuse(fault);
      return;
    }
    items.forEach(item -> entry(item, type.itemType()));
  }

  private List<Node> items(Fields list) {
    list.only(List.of("apiVersion", "kind", "metadata", "items")).repeats().forEach(this::warn);
    String fix = " Write items: [] for none; is the file truncated?";
    if (!list.keys().contains("items")) {
      throw list.fault("items", "is missing." + fix);
    } else if (list.isBlank("items")) {
      warn(list.fault("items", "has no value, so the list is empty." + fix));
    }
    Fields metadata = list.fields("metadata");
    if (!metadata.text("continue").isEmpty()) {
      throw metadata.fault(
          "continue", "is set, so this is one page of a longer list. Save the whole list.");
    }
    return list.items("items");
  }

  private void keepImplied(Node node) {
    InputLimit.OBJECTS.check(++objects, node.line());
    Kind kind = Kind.parse(node.get("kind").text()).orElseThrow();
    Contents.Placed<Stored> object = parse(kind, Fields.of(node));
    if (kind == Kind.SERVICE_ACCOUNT) {
      contents.implied.add(object);
    }
    contents.add(object);
  }

  private Contents.Placed<Stored> parse(Kind kind, Fields object) {
    var parser = new ObjectParser(object, purpose, this::warn);
    name = Text.shortened(parser.key(kind).toString(), 400);
    Node.Size size = object.node().size();
    InputLimit.OBJECT_VALUES.check(size.values(), object.node().line());
    InputLimit.OBJECT_CHARACTERS.check(size.characters(), object.node().line());
    Stored stored = parser.read(kind);
    if (purpose == Purpose.DESIRED) {
      parser.validate(stored.object()).forEach(this::refuse);
    }
    values.keep(size.values());
    return placed(stored, object);
  }

  private void passOver(ObjectType type, Fields object) {
    SkipGuard.check(type, object);
    String label = type.hasOurKind() ? type.kind() + "." + type.group() : type.kind();
    contents.passedOver.merge(Text.printable(Text.shortened(label, 200)), 1, Integer::sum);
    if (SkipGuard.looksLikeOurs(type.kind(), object)
        && (!object.has("spec") || object.has("roleRef") || object.has("rules"))) {
      String problem =
          "%s is not Kubernetes RBAC, so the object is passed over. Use %s to apply it."
              .formatted(Text.quoted(type.apiVersion()), type.ourApiVersion());
      warn(object.fault("apiVersion", problem));
    }
    if (purpose == Purpose.DESIRED
        && type.kind().equals("CustomResourceDefinition")
        && type.group().equals("apiextensions.k8s.io")) {
      try {
        noteScope(type, object);
      } catch (LineProblem fault) {
        contents.warn(fault.describe(source, name) + " Its scope stays unknown.");
      }
    }
  }

  private void noteScope(ObjectType type, Fields definition) {
    Fields spec = definition.requiredFields("spec");
    String plural = spec.requiredFields("names").requiredText("plural");
    var resource = new GroupResource(spec.requiredText("group"), plural);
    if (!ObjectType.DOMAIN.matcher(resource.toString()).matches()) {
      throw spec.fault("names", "and spec.group do not make a resource's name.");
    }
    boolean defaulted = !spec.has("scope") && type.apiVersion().endsWith("/v1beta1");
    boolean cluster =
        !defaulted && spec.oneOf("scope", List.of("Namespaced", "Cluster")).equals("Cluster");
    contents.addScope(
        resource, placed(cluster ? ResourceScope.CLUSTER : ResourceScope.NAMESPACED, definition));
  }

  private <T> Contents.Placed<T> placed(T value, Fields object) {
    return new Contents.Placed<>(value, source + ":" + object.node().line());
  }

  private void warn(LineProblem problem) {
    contents.warn(problem.describe(source, name));
  }

  private void refuse(LineProblem problem) {
    contents.refuse(problem.describe(source, name));
  }
}
