package io.github.rbacapply.manifest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

class YamlInputTest {
  private static final List<String> PIECES =
      List.of(
          "a", "b: ", "\n", "\n  ", "\r", "\r\n", "\u0085", "\u2028", "\uFEFF", "🙂", "é", " ",
          "\t", "- ", "? ", ": ", "#", " # c", "\"", "'", "\\", "\\n", "|\n ", ">-\n  ", "[", "]",
          "{", "}", ",", "&x ", "*x", "!!str ", "\n---\n", "\n...\n");

  @Test
  void events_anyText_equalThoseFromSnakeYamlsOwnReader() {
    var random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      String text =
          random
              .ints(1 + random.nextInt(12), 0, PIECES.size())
              .mapToObj(PIECES::get)
              .collect(joining());

      assertThat(events(new YamlInput(text))).as(text).isEqualTo(events(new StreamReader(text)));
    }
  }

  private static List<String> events(StreamReader reader) {
    var parser = new ParserImpl(reader, new LoaderOptions());
    var events = new ArrayList<String>();
    try {
      while (!parser.checkEvent(Event.ID.StreamEnd)) {
        Event event = parser.getEvent();
        events.add(event.getStartMark().getLine() + " " + event);
      }
    } catch (MarkedYAMLException e) {
      events.add(e.getProblemMark().getLine() + " " + e.getContext());
    }
    return events;
  }
}
