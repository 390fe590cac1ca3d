package io.github.rbacapply.it.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles every Java snippet of the README, the manual and the library's class Javadoc. One that
 * has no imports is put among the variables that it takes for granted. The tutorial is a project,
 * which .ci/tutorial builds.
 */
class SnippetsTest {
  private static final Pattern SNIPPET =
      Pattern.compile("^```java\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);
  private static final Pattern CLASS_EXAMPLE =
      Pattern.compile(
          "^ \\* <pre>\\{@code\n(.*?)^ \\* }</pre>", Pattern.DOTALL | Pattern.MULTILINE);
  private static final Pattern CLASS = Pattern.compile("^(abstract )?class ", Pattern.MULTILINE);

  @Test
  void everySnippetCompiles(@TempDir Path folder) throws IOException {
    var arguments = new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8"));
    arguments.addAll(
        List.of("-cp", System.getProperty("java.class.path"), "-d", folder.toString()));
    var members = new ArrayList<String>();
    for (String snippet : snippets()) {
      if (snippet.startsWith("import ")) {
        Path unit = folder.resolve("Unit" + arguments.size() + ".java");
        arguments.add(Files.writeString(unit, snippet).toString());
      } else {
        members.add(asMember(snippet, members.size()));
      }
    }
    assertThat(members).isNotEmpty();
    String frame = Files.readString(Path.of("src/test/resources/snippet-frame.txt"));
    String framed = frame.replace("/* SNIPPETS */", String.join("\n", members));
    arguments.add(Files.writeString(folder.resolve("Snippets.java"), framed).toString());

    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));
    assertThat(status).as("%s", errors.toString(UTF_8)).isZero();
  }

  private static List<String> snippets() throws IOException {
    var snippets = new ArrayList<String>();
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      Stream<Path> manual =
          docs.filter(page -> Files.isRegularFile(page) && !page.endsWith("tutorial.md"));
      for (Path page : Stream.concat(Stream.of(Path.of("../README.md")), manual).toList()) {
        SNIPPET
            .matcher(Files.readString(page))
            .results()
            .forEach(found -> snippets.add(found.group(1)));
      }
    }
    try (Stream<Path> core = Files.walk(Path.of("../rbac-apply-core/src/main"));
        Stream<Path> fabric8 = Files.walk(Path.of("../rbac-apply-fabric8/src/main"))) {
      for (Path source :
          Stream.concat(core, fabric8).filter(each -> each.toString().endsWith(".java")).toList()) {
        CLASS_EXAMPLE
            .matcher(Files.readString(source))
            .results()
            .forEach(found -> snippets.add(found.group(1).replaceAll("(?m)^ \\* ?", "")));
      }
    }
    return snippets;
  }

  /** A snippet is classes, an override of RbacDependent, a lone annotation, or statements. */
  private static String asMember(String snippet, int number) {
    if (CLASS.matcher(snippet).find()) {
      return "class Classes" + number + " {\n" + snippet + "}";
    }
    if (snippet.startsWith("@Override")) {
      return "abstract class Override"
          + number
          + " extends RbacDependent<Agent> {\n"
          + snippet
          + "}";
    }
    return snippet.startsWith("@")
        ? snippet + "class Annotated" + number + " {}"
        : "void snippet" + number + "() throws Exception {\n" + snippet + "}";
  }
}
