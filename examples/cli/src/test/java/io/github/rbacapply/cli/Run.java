package io.github.rbacapply.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;

/** One run of the command line, in this process. */
record Run(int status, String out, String err) {
  /** Runs a command whose arguments are separated by spaces, with an empty environment. */
  static Run of(String input, String command) {
    return of(input, command, Map.of(), false);
  }

  static Run of(
      String input, String command, Map<String, String> environment, boolean interactive) {
    var out = new StringWriter();
    var err = new StringWriter();
    var terminal =
        new Terminal(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintWriter(out),
            new PrintWriter(err),
            environment,
            interactive);
    int status = Main.run(terminal, command.isEmpty() ? new String[0] : command.split(" ", -1));
    return new Run(status, out.toString(), err.toString());
  }

  Run exited(int expected) {
    assertThat(status).as("%s%s", out, err).isEqualTo(expected);
    return this;
  }

  JsonObject json() {
    return JsonParser.parseString(out).getAsJsonObject();
  }

  /** Returns one field of each entry of a list in the JSON output. */
  List<String> each(String list, String field) {
    return json().getAsJsonArray(list).asList().stream()
        .map(entry -> entry.getAsJsonObject().get(field).getAsString())
        .toList();
  }
}
