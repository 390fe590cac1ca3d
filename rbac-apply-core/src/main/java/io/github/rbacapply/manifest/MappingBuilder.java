package io.github.rbacapply.manifest;

import com.google.common.collect.ImmutableMap;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what a key means that is given twice, or by a merge. Parsers differ on who wins. */
final class MappingBuilder {
  private final Map<String, Node> entries = new LinkedHashMap<>();
  private final List<Node.Scalar> repeats = new ArrayList<>();
  private final Set<String> inherited = new HashSet<>();
  private @Nullable Node flaw;

  void put(Node.Scalar key, Node value) {
    Node earlier = entries.put(key.text(), value);
    if (earlier == null || inherited.remove(key.text())) {
      return;
    }
    if (earlier.content().equals(value.content())) {
      repeats.add(key);
    } else {
      String problem =
          "the duplicate key %s has different values. Keep one, or put --- between two objects.";
      conflict(key.line(), key.text(), earlier, value, problem);
    }
  }

  /** Takes the value of YAML's {@code <<}. */
  void merge(Node merged) {
    var offered = new LinkedHashMap<String, Node>();
    for (Node source : merged instanceof Node.Sequence ? merged.items() : List.of(merged)) {
      source.entries().forEach(offered::putIfAbsent);
      if (source instanceof Node.Unreadable) {
        spoil(source.line(), source.description());
      } else if (!(source instanceof Node.Mapping)) {
        spoil(source.line(), "merged with " + source.description() + ". Merge only mappings.");
      }
    }
    for (var entry : offered.entrySet()) {
      Node earlier = entries.putIfAbsent(entry.getKey(), entry.getValue());
      if (earlier == null) {
        inherited.add(entry.getKey());
      } else if (!earlier.content().equals(entry.getValue().content())) {
        String problem =
            "%s comes before a << that gives it another value, which kubectl would use and YAML would not. Put << first, or remove the key.";
        conflict(earlier.line(), entry.getKey(), earlier, entry.getValue(), problem);
      }
    }
  }

  /** Makes the whole mapping unreadable. */
  void spoil(int line, String description) {
    flaw = flaw == null ? new Node.Unreadable(line, description) : flaw;
  }

  Node build(int line) {
    var mapping = new Node.Mapping(line, ImmutableMap.copyOf(entries), List.copyOf(repeats));
    return flaw == null ? mapping : flaw;
  }

  private void conflict(int line, String key, Node one, Node other, String problem) {
    String description = "ambiguous: " + problem.formatted(Text.quoted(key));
    entries.put(key, new Node.Unreadable(line, description));
    // Not even a kind that is passed over may lose a list of objects.
    if (Stream.concat(one.items().stream(), other.items().stream())
        .anyMatch(item -> item instanceof Node.Unreadable || item.entries().containsKey("kind"))) {
      spoil(line, description);
    }
  }
}
