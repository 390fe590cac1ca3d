package io.github.rbacapply.manifest;

import io.github.rbacapply.manifest.InputLimit.ValueCount;
import io.github.rbacapply.text.Text;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.Event.ID;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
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
    checkLongLines(text);
    var documents = new YamlDocuments(text, values);
    for (Event event = documents.next(); !event.is(ID.StreamEnd); event = documents.next()) {
      if (event.is(ID.DocumentStart)) {
        documents.anchors.clear();
        action.accept(documents.node(documents.next(), 0, documents.line));
      }
    }
  }

  /** SnakeYAML copies all that it has seen of a word or a comment each time it reads a KiB. */
  private static void checkLongLines(String text) {
    var lengths = text.lines().mapToLong(each -> each.length() >> 10).iterator();
    long squares = 0;
    for (int line = 1; lengths.hasNext(); line++) {
      long kibibytes = lengths.nextLong();
      squares += kibibytes * kibibytes;
      InputLimit.LONG_LINES.check(squares, line);
    }
  }

  /** A block starts below its key, but {@code start}, the key's line, is where a reader looks. */
  private Node node(Event event, int depth, int start) {
    String anchor = ((NodeEvent) event).getAnchor();
    if (anchor == null) {
      return content(event, depth, start);
    }
    if (event.is(ID.Alias)) {
      return resolve(anchor, depth);
    }
    // An alias inside the anchored value must not find an earlier anchor of the same name.
    anchors.remove(anchor);
    Node node = content(event, depth, start);
    anchors.put(anchor, node);
    InputLimit.ANCHORS.check(anchors.size(), line);
    return node;
  }

  private Node resolve(String anchor, int depth) {
    Node anchored = anchors.get(anchor);
    if (anchored == null) {
      String problem = " has no complete anchor in this document. Define one, or quote the text.";
      throw new LineProblem(line, "the alias " + Text.quoted("*" + anchor) + problem);
    }
    Node.Size size = anchored.size();
    aliasedWeight += (long) VALUE_WEIGHT * size.values() + size.characters();
    InputLimit.ALIASED_CHARACTERS.check(aliasedWeight, line);
    InputLimit.DEPTH.check(depth + size.height(), line);
    values.hold(size.values(), line);
    return anchored;
  }

  private Node content(Event event, int depth, int start) {
    InputLimit.DEPTH.check(depth, line);
    values.hold(1, line);
    if (event instanceof ScalarEvent scalar) {
      InputLimit.VALUE_CHARACTERS.check(scalar.getValue().length(), line);
      return scalar(scalar);
    }
    Node node = event.is(ID.MappingStart) ? mapping(depth, start) : sequence(depth, start);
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

  private Node sequence(int depth, int start) {
    var items = new ArrayList<Node>();
    for (Event event = next(); !event.is(ID.SequenceEnd); event = next()) {
      items.add(node(event, depth + 1, line));
    }
    return new Node.Sequence(start, List.copyOf(items));
  }

  private Node mapping(int depth, int start) {
    var mapping = new MappingBuilder();
    for (Event event = next(); !event.is(ID.MappingEnd); event = next()) {
      int keyLine = line;
      Node key = node(event, depth + 1, keyLine);
      if (key instanceof Node.Mapping || key instanceof Node.Sequence) {
        String problem = "a key is " + key.description() + ". Use text.";
        throw new LineProblem(keyLine, lineText(keyLine).contains("{{") ? TEMPLATE : problem);
      }
      Node value = node(next(), depth + 1, keyLine);
      if (!(key instanceof Node.Scalar name)) {
        mapping.spoil(keyLine, "a mapping with a null or tagged key. Quote the key.");
      } else if (name.style() == Node.Style.PLAIN && name.text().equals("<<")) {
        mapping.merge(value);
      } else {
        mapping.put(name, value);
      }
    }
    return mapping.build(start);
  }

  private Event next() {
    try {
      lookAhead = 0;
      Event event = parser.getEvent();
      line = event.getStartMark().getLine() + 1;
      return event;
    } catch (MarkedYAMLException e) {
      throw syntaxFault(e);
    } catch (ReaderException e) {
      int point = e.getCodePoint();
      String fix = point == 0 ? "Save the file as UTF-8" : "Remove it, or escape it in \"quotes\"";
      throw LineProblem.atFirst(
          point, text, "YAML does not allow the character U+%04X. %s.".formatted(point, fix));
    } catch (YAMLException | IllegalArgumentException e) {
      // An escape such as \UFFFFFFFF gets past the scanner's own checks.
      String problem = Text.quoted(String.valueOf(e.getMessage()));
      throw new LineProblem(line, "not valid YAML: " + problem + ". Correct the syntax.");
    }
  }

  private LineProblem syntaxFault(MarkedYAMLException e) {
    int at = e.getProblemMark() == null ? line : e.getProblemMark().getLine() + 1;
    int opened = e.getContextMark() == null ? at : e.getContextMark().getLine() + 1;
    for (int suspect : new int[] {at, line}) {
      if (lineText(suspect).contains("{{")) {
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
    } else if (lineText(at).contains("\t")) {
      fix = "Replace the tab with spaces.";
    } else if (lineText(at).startsWith("```")) {
      fix = "Remove the Markdown fence.";
    }
    String context = opened == at ? "" : " (" + e.getContext() + " from line " + opened + ")";
    return new LineProblem(at, "not valid YAML: " + problem + context + ". " + fix);
  }

  private String lineText(int number) {
    return text.lines().skip(number - 1L).findFirst().orElse("");
  }
}
