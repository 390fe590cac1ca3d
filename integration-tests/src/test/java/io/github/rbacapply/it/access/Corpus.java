package io.github.rbacapply.it.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Bundle;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/** Real manifests, from the folder in {@code rbacapply.corpus}. Without it a test is skipped. */
public final class Corpus {
  static final String KEDA = "keda-2.16.0-cluster-wide.yaml";

  private Corpus() {}

  public static List<String> files() throws IOException {
    try (Stream<Path> paths = Files.list(folder())) {
      List<String> files =
          paths
              .map(path -> path.getFileName().toString())
              .filter(name -> name.endsWith(".yaml"))
              .sorted()
              .toList();
      assertThat(files).isNotEmpty();
      return files;
    }
  }

  /** Returns a file with other names for what k3s, or any cluster with metrics, has of its own. */
  public static String text(String file) {
    try {
      return Files.readString(folder().resolve(file))
          .replaceAll("k3s-cloud-controller-manager|metrics-server|metrics-reader", "$0-copy");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Manifests read(String file) {
    return Manifests.read(new ByteArrayInputStream(text(file).getBytes(UTF_8)), file);
  }

  public static Bundle bundle(String file) {
    return read(file).bundle().withDefaultNamespace("default");
  }

  static ResourceCatalog catalog(String file) {
    return ResourceCatalog.builtIn().plus(read(file).catalog());
  }

  /** Returns the YAML of one of a file's CRDs. */
  static String definition(String file, String name) throws IOException {
    var yaml = new Yaml();
    for (Object document : yaml.loadAll(Files.readString(folder().resolve(file)))) {
      if (document instanceof Map<?, ?> object
          && object.get("metadata") instanceof Map<?, ?> metadata
          && name.equals(metadata.get("name"))) {
        return yaml.dump(object);
      }
    }
    throw new AssertionError(file + " does not define " + name);
  }

  private static Path folder() {
    String folder = System.getProperty("rbacapply.corpus", "");
    assumeTrue(!folder.isEmpty(), "rbacapply.corpus is not set");
    return Path.of(folder);
  }
}
