package io.github.rbacapply.manifest;

import io.github.rbacapply.internal.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.StreamEndEvent;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;

/** Builds trees from SnakeYAML's events, so that no scalar is converted and no class is loaded. */
final class YamlDocuments {
  private static final String TEMPLATE =
      "an unrendered {{ template }}. Render the file first, as with helm template.";
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
  private static final Set<String> PLAIN_TAGS =
      Set.of("bool", "int", "float", "null", "map", "seq", "merge");
  private static final int VALUE_WEIGHT = 16;

  private record Anchored(Node node, long weight, int height) {}

  private final String text;
  private final InputLimits limits;
  private final YamlInput input;
  private final Parser parser;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private int line = 1;
  private int deepest;
  private long weight;
  private long aliasedWeight;

  private YamlDocuments(String text, InputLimits limits) {
    this.text = text;
    this.limits = limits;
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    input = new YamlInput(text);
    parser = new ParserImpl(input, options);
  }

  /** Hands over each document in turn, so that only one is in memory. */
  static void forEach(String text, InputLimits limits, Consumer<Node> action) {
    if (text.startsWith("//") || text.startsWith("/*")) {
      throw new Fault(1, "JSON has no comments, and YAML's start with #. Remove the comment.");
    }
    var documents = new YamlDocuments(text, limits);
    for (Event event = documents.next();
        !(event instanceof StreamEndEvent);
        event = documents.next()) {
      if (event instanceof DocumentStartEvent) {
        documents.anchors.clear();
        action.accept(documents.node(documents.next(), 0));
      }
    }
  }

  private Node node(Event event, int depth) {
    if (event instanceof AliasEvent alias) {
      return resolve(alias.getAnchor(), depth);
    }
    String anchor = ((NodeEvent) event).getAnchor();
    if (anchor == null) {
      return content(event, depth);
    }
    // An alias inside the anchored value must not find an earlier anchor of the same name.
    anchors.remove(anchor);
    long weightBefore = weight;
    int deepestBefore = deepest;
    deepest = depth;
    Node node = content(event, depth);
    anchors.put(anchor, new Anchored(node, weight - weightBefore, deepest - depth));
    deepest = Math.max(deepest, deepestBefore);
    if (anchors.size() > InputLimits.ANCHORS) {
      throw InputLimits.exceeded(
          line, InputLimits.ANCHORS + " anchors in a document", "Remove some.");
    }
    return node;
  }

  private Node resolve(String anchor, int depth) {
    Anchored anchored = anchors.get(anchor);
    if (anchored == null) {
      throw new Fault(
          line,
          "the alias "
              + Text.quoted("*" + anchor)
              + " has no complete anchor before it in this document. Define one, or quote the text.");
    }
    weight += anchored.weight();
    aliasedWeight += anchored.weight();
    if (aliasedWeight > InputLimits.ALIASED_CHARACTERS) {
      throw InputLimits.exceeded(
          line,
          (InputLimits.ALIASED_CHARACTERS >> 20) + " MiB repeated by aliases",
          "Use fewer or smaller aliases.");
    }
    reach(depth + anchored.height());
    limits.hold(anchored.node().size(), line);
    return anchored.node();
  }

  private void reach(int depth) {
    InputLimits.checkDepth(depth, line);
    deepest = Math.max(deepest, depth);
  }

  private Node content(Event event, int depth) {
    int start = line;
    reach(depth);
    limits.hold(1, start);
    weight += VALUE_WEIGHT;
    if (event instanceof ScalarEvent scalar) {
      weight += scalar.getValue().length();
      return scalar(scalar);
    }
    Node node = event instanceof MappingStartEvent ? mapping(depth) : sequence(depth);
    String tag = ((CollectionStartEvent) event).getTag();
    return tag == null || isPlainTag(tag) ? node : unknownTag(start, tag);
  }

  private Node scalar(ScalarEvent event) {
    String value = event.getValue();
    String tag = event.getTag();
    if (Tag.STR.getValue().equals(tag)) {
      return new Node.Scalar(line, value, Node.Style.TAGGED);
    }
    if (tag != null && !isPlainTag(tag)) {
      return unknownTag(line, tag);
    }
    if (tag == null && !event.isPlain()) {
      return new Node.Scalar(line, value, Node.Style.QUOTED);
    }
    return NULLS.contains(value)
        ? new Node.Null(line, value.isEmpty())
        : new Node.Scalar(line, value, Node.Style.PLAIN);
  }

  private static boolean isPlainTag(String tag) {
    return tag.startsWith(Tag.PREFIX) && PLAIN_TAGS.contains(tag.substring(Tag.PREFIX.length()));
  }

  private static Node unknownTag(int line, String tag) {
    return new Node.Unreadable(
        line,
        "tagged "
            + Text.quoted(tag.replace(Tag.PREFIX, "!!"))
            + ", which is not supported. Write the value itself.");
  }

  private Node sequence(int depth) {
    int start = line;
    var items = new ArrayList<Node>();
    for (Event event = next(); !(event instanceof CollectionEndEvent); event = next()) {
      items.add(node(event, depth + 1));
    }
    return Node.Sequence.of(start, items);
  }

  private Node mapping(int depth) {
    int start = line;
    var entries = new LinkedHashMap<String, Node>();
    Node merged = null;
    Set<String> keysBeforeMerge = Set.of();
    Node flaw = null;
    for (Event event = next(); !(event instanceof CollectionEndEvent); event = next()) {
      int keyLine = line;
      Node key = node(event, depth + 1);
      if (key instanceof Node.Mapping || key instanceof Node.Sequence) {
        throw new Fault(
            keyLine,
            hasTemplate(keyLine) ? TEMPLATE : "a key is " + key.description() + ". Use text.");
      }
      Node value = node(next(), depth + 1);
      Node found = null;
      if (!(key instanceof Node.Scalar name)) {
        found = new Node.Unreadable(keyLine, "a mapping with a null or tagged key. Quote the key.");
      } else if (name.style() == Node.Style.PLAIN && name.text().equals("<<")) {
        found = merged == null ? null : Node.Unreadable.duplicateKey(keyLine, "<<");
        keysBeforeMerge = merged == null ? Set.copyOf(entries.keySet()) : keysBeforeMerge;
        merged = value;
      } else if (entries.put(name.text(), atLine(value, keyLine)) != null) {
        found = Node.Unreadable.duplicateKey(keyLine, name.text());
      }
      flaw = flaw == null ? found : flaw;
    }
    if (flaw != null) {
      return flaw;
    }
    return merged == null
        ? Node.Mapping.of(start, entries)
        : merge(start, entries, merged, keysBeforeMerge);
  }

  /** A block starts below its key, but the key is where a reader looks for the fault. */
  private static Node atLine(Node value, int line) {
    if (value instanceof Node.Mapping mapping) {
      return new Node.Mapping(line, mapping.entries(), mapping.size());
    }
    return value instanceof Node.Sequence list
        ? new Node.Sequence(line, list.items(), list.size())
        : value;
  }

  private static Node merge(
      int line, Map<String, Node> entries, Node merged, Set<String> keysBefore) {
    var inherited = new LinkedHashMap<String, Node>();
    for (Node source : merged instanceof Node.Sequence list ? list.items() : List.of(merged)) {
      if (source instanceof Node.Mapping mapping) {
        mapping.entries().forEach(inherited::putIfAbsent);
      } else {
        return source instanceof Node.Unreadable
            ? source
            : new Node.Unreadable(
                source.line(),
                "a mapping whose << is " + source.description() + ". Merge only mappings.");
      }
    }
    for (var entry : inherited.entrySet()) {
      Node own = entries.putIfAbsent(entry.getKey(), entry.getValue());
      if (own != null
          && keysBefore.contains(entry.getKey())
          && !own.saysTheSameAs(entry.getValue())) {
        return new Node.Unreadable(
            own.line(),
            "ambiguous: "
                + Text.quoted(entry.getKey())
                + " comes before a << that gives it another value, which kubectl would use and YAML would not. Put << first, or remove the key.");
      }
    }
    return Node.Mapping.of(line, entries);
  }

  private Event next() {
    try {
      input.startValue();
      Event event = parser.getEvent();
      line = event.getStartMark().getLine() + 1;
      return event;
    } catch (MarkedYAMLException e) {
      throw syntaxFault(e);
    } catch (YAMLException | IllegalArgumentException e) {
      // An escape such as \UFFFFFFFF gets past the scanner's own checks.
      throw new Fault(
          line,
          "not valid YAML: "
              + Text.quoted(String.valueOf(e.getMessage()))
              + ". Correct the syntax.");
    }
  }

  private Fault syntaxFault(MarkedYAMLException e) {
    int at = lineOf(e.getProblemMark());
    int opened = lineOf(e.getContextMark());
    for (int suspect : new int[] {at, line}) {
      if (hasTemplate(suspect)) {
        return new Fault(suspect, TEMPLATE);
      }
    }
    String problem = Text.shortened(String.valueOf(e.getProblem()), 200);
    String fix = "Correct the syntax.";
    if (problem.contains("end of stream") || problem.contains("<stream end>")) {
      fix = "Is the file truncated, or a quote or bracket left open?";
    } else if (String.valueOf(e.getContext()).contains("alias")) {
      fix = "Write a wildcard in quotes: \"*\".";
    } else if (lineText(at).contains("\u00a0")
        || lineText(opened).contains("\u00a0")
        || lineText(line).contains("\u00a0")) {
      fix = "Replace the no-break space (U+00A0) here or just above with a space.";
    } else if (lineText(at).startsWith("```")) {
      fix = "Remove the Markdown fence.";
    }
    String context =
        e.getContext() == null || opened == at
            ? ""
            : " (" + e.getContext() + " from line " + opened + ")";
    return new Fault(at, "not valid YAML: " + problem + context + ". " + fix);
  }

  private int lineOf(@Nullable Mark mark) {
    return mark == null ? line : mark.getLine() + 1;
  }

  private boolean hasTemplate(int number) {
    return lineText(number).contains("{{");
  }

  private String lineText(int number) {
    return text.lines().skip(number - 1L).findFirst().orElse("");
  }
}
