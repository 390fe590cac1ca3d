package io.github.rbacapply.it.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles every Java snippet of the README and the manual, among the variables that they take for
 * granted.
 */
class SnippetsTest {
  private static final Pattern SNIPPET =
      Pattern.compile("^```java\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);

  @Test
  void everySnippetCompiles(@TempDir Path folder) throws IOException {
    var members = new ArrayList<String>();
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      for (Path page :
          Stream.concat(Stream.of(Path.of("../README.md")), docs.filter(Files::isRegularFile))
              .toList()) {
        SNIPPET
            .matcher(Files.readString(page))
            .results()
            .forEach(snippet -> members.add(asMember(snippet.group(1), members.size())));
      }
    }
    assertThat(members).isNotEmpty();
    String frame = Files.readString(Path.of("src/test/resources/snippet-frame.txt"));
    Path source =
        Files.writeString(
            folder.resolve("Snippets.java"),
            frame.replace("/* SNIPPETS */", String.join("\n", members)));

    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                errors,
                errors,
                "-proc:none",
                "-encoding",
                "UTF-8",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                folder.toString(),
                source.toString());
    assertThat(status).as("%s", errors.toString(UTF_8)).isZero();
  }

  /** A snippet is a class, a lone annotation, or statements. */
  private static String asMember(String snippet, int number) {
    if (snippet.contains("\nclass ")) {
      return snippet;
    }
    return snippet.startsWith("@")
        ? snippet + "class Annotated" + number + " {}"
        : "void snippet" + number + "() throws Exception {\n" + snippet + "}";
  }
}
