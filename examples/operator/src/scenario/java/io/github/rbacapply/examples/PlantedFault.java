package io.github.rbacapply.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import javax.tools.ToolProvider;

/**
 * An edit that puts a fault into a copy of an operator's source.
 *
 * @param file the name of a file beside the main class
 * @param sound text that the file holds once
 * @param faulty what takes its place
 */
public record PlantedFault(String file, String sound, String faulty) {
  /** Compiles the edited files into {@code folder}. */
  static void compile(List<PlantedFault> faults, Class<?> main, Path folder) throws IOException {
    Path sources = Path.of("src/main/java", main.getPackageName().replace('.', '/'));
    var arguments = new LinkedHashSet<>(List.of("-proc:none", "-d", folder.toString()));
    for (PlantedFault fault : faults) {
      Path copy = folder.resolve(fault.file);
      String text = Files.readString(Files.exists(copy) ? copy : sources.resolve(fault.file));
      assertThat(text).as("where to plant a fault in %s", fault.file).containsOnlyOnce(fault.sound);
      arguments.add(Files.writeString(copy, text.replace(fault.sound, fault.faulty)).toString());
    }
    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }
}
