package io.github.rbacapply.internal.testkit.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** What Guava's {@code MoreFiles} does, which its Android flavour lacks. */
public final class Folders {
  private Folders() {}

  /** Deletes a folder and all that is in it, and follows no link. */
  public static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
