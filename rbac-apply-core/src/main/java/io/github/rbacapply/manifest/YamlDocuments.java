package io.github.rbacapply.manifest;

import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.manifest.InputLimit.ValueCount;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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
import org.yaml.snakeyaml.reader.StreamReader;

/** Builds trees from SnakeYAML's events, so that no scalar is converted and no class is loaded. */
final class YamlDocuments {
  private static final String TEMPLATE =
      "an unrendered {{ template }}. Render the file first, as with helm template.";
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
  private static final Predicate<String> PLAIN_TAG =
      Pattern.compile(Pattern.quote(Tag.PREFIX) + "(bool|int|float|null|map|seq|merge)")
          .asMatchPredicate();
  private static final int VALUE_WEIGHT = 16;

  private final String text;
  private final ValueCount values;
  private final Parser parser;
  private final Map<String, Node> anchors = new HashMap<>();
  private int line = 1;
  private int lookAhead;
  private long aliasedWeight;

  private YamlDocuments(String text, ValueCount values) {
    this.text = text;
    this.values = values;
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    // The parser's own limit is checked between values, too late for one that fills the heap.
    var input =
        new StringReader(text) {
          @Override
          public int read(char[] buffer, int offset, int length) throws IOException {
            InputLimit.LOOK_AHEAD.check(lookAhead, line);
            lookAhead += length;
            return super.read(buffer, offset, length);
          }
        };
    parser = new ParserImpl(new StreamReader(input), options);
  }

  /** Hands over each document in turn, so that only one is in memory. */
  static void forEach(String text, ValueCount values, Consumer<Node> action) {
    if (text.startsWith("//") || text.startsWith("/*")) {
      throw new LineProblem(
          1, "JSON has no comments, and YAML's start with #. Remove the comment.");
    }
    checkCharacters(text);
    var documents = new YamlDocuments(text, values);
    for (Event event = documents.next();
        !(event instanceof StreamEndEvent);
        event = documents.next()) {
      if (event instanceof DocumentStartEvent) {
        documents.anchors.clear();
        action.accept(documents.node(documents.next(), 0));
      }
    }
  }

  /**
   * SnakeYAML gives a bad character no line. It also copies all that it has seen of a word, a
   * comment or a line of a block each time it reads another KiB, so long lines are refused before
   * it starts.
   */
  private static void checkCharacters(String text) {
    int line = 1;
    int lineStart = 0;
    long squares = 0;
    for (int at = 0; at < text.length(); ) {
      int point = text.codePointAt(at);
      if (!StreamReader.isPrintable(point)) {
        throw new LineProblem(
            line,
            "YAML does not allow the character U+%04X. Remove it, or escape it inside double quotes."
                .formatted(point));
      }
      at += Character.charCount(point);
      if (point == '\n' || point == '\r' || at == text.length()) {
        int kibibytes = (at - lineStart) >> 10;
        squares += (long) kibibytes * kibibytes;
        InputLimit.LONG_LINES.check(squares, line);
        line += point == '\n' ? 1 : 0;
        lineStart = at;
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
    Node node = content(event, depth);
    anchors.put(anchor, node);
    InputLimit.ANCHORS.check(anchors.size(), line);
    return node;
  }

  private Node resolve(String anchor, int depth) {
    Node anchored = anchors.get(anchor);
    if (anchored == null) {
      throw new LineProblem(
          line,
          "the alias %s has no complete anchor before it in this document. Define one, or quote the text."
              .formatted(Text.quoted("*" + anchor)));
    }
    aliasedWeight += (long) VALUE_WEIGHT * anchored.size() + anchored.characters();
    InputLimit.ALIASED_CHARACTERS.check(aliasedWeight, line);
    InputLimit.DEPTH.check(depth + anchored.height(), line);
    values.hold(anchored.size(), line);
    return anchored;
  }

  private Node content(Event event, int depth) {
    int start = line;
    InputLimit.DEPTH.check(depth, start);
    values.hold(1, start);
    if (event instanceof ScalarEvent scalar) {
      InputLimit.VALUE_CHARACTERS.check(scalar.getValue().length(), start);
      return scalar(scalar);
    }
    Node node = event instanceof MappingStartEvent ? mapping(depth) : sequence(depth);
    String tag = ((CollectionStartEvent) event).getTag();
    return tag == null || PLAIN_TAG.test(tag) ? node : unknownTag(start, tag);
  }

  private Node scalar(ScalarEvent event) {
    String value = event.getValue();
    String tag = event.getTag();
    if (Tag.STR.getValue().equals(tag)) {
      return new Node.Scalar(line, value, Node.Style.TAGGED);
    }
    if (tag != null && !PLAIN_TAG.test(tag)) {
      return unknownTag(line, tag);
    }
    if (tag == null && !event.isPlain()) {
      return new Node.Scalar(line, value, Node.Style.QUOTED);
    }
    return NULLS.contains(value)
        ? new Node.Null(line, value.isEmpty())
        : new Node.Scalar(line, value, Node.Style.PLAIN);
  }

  private static Node unknownTag(int line, String tag) {
    String name = Text.quoted(tag.replace(Tag.PREFIX, "!!"));
    return new Node.Unreadable(
        line, "tagged " + name + ", which is not supported. Write the value itself.");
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
        throw new LineProblem(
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
          && !own.content().equals(entry.getValue().content())) {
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
      lookAhead = 0;
      Event event = parser.getEvent();
      line = event.getStartMark().getLine() + 1;
      return event;
    } catch (MarkedYAMLException e) {
      throw syntaxFault(e);
    } catch (YAMLException | IllegalArgumentException e) {
      // An escape such as \UFFFFFFFF gets past the scanner's own checks.
      String problem = Text.quoted(String.valueOf(e.getMessage()));
      throw new LineProblem(line, "not valid YAML: " + problem + ". Correct the syntax.");
    }
  }

  private LineProblem syntaxFault(MarkedYAMLException e) {
    int at = lineOf(e.getProblemMark());
    int opened = lineOf(e.getContextMark());
    for (int suspect : new int[] {at, line}) {
      if (hasTemplate(suspect)) {
        return new LineProblem(suspect, TEMPLATE);
      }
    }
    String problem = Text.shortened(String.valueOf(e.getProblem()), 200);
    String fix = "Correct the syntax.";
    if (problem.contains("end of stream") || problem.contains("<stream end>")) {
      fix = "Is the file truncated, or a quote or bracket left open?";
    } else if (String.valueOf(e.getContext()).contains("alias")) {
      fix = "Write a wildcard in quotes: \"*\".";
    } else if (IntStream.of(at, opened, line).anyMatch(n -> lineText(n).contains("\u00a0"))) {
      fix = "Replace the no-break space (U+00A0) here or just above with a space.";
    } else if (lineText(at).startsWith("```")) {
      fix = "Remove the Markdown fence.";
    }
    String context =
        e.getContext() == null || opened == at
            ? ""
            : " (" + e.getContext() + " from line " + opened + ")";
    return new LineProblem(at, "not valid YAML: " + problem + context + ". " + fix);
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
