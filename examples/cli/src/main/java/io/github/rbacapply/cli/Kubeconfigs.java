package io.github.rbacapply.cli;

import io.github.rbacapply.model.InvalidInputException;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.KubeConfig;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.YAMLException;

/** Builds a client from a named kubeconfig. No default file or address is ever tried. */
final class Kubeconfigs {
  private Kubeconfigs() {}

  static Path choose(@Nullable Path option, Map<String, String> environment) {
    if (option != null) {
      return InputOptions.named(option);
    }
    List<String> files =
        Stream.of(environment.getOrDefault("KUBECONFIG", "").split(File.pathSeparator, -1))
            .filter(file -> !file.isBlank())
            .distinct()
            .toList();
    if (files.isEmpty()) {
      throw new InvalidInputException(
          "no cluster is named. Pass --kubeconfig FILE or set KUBECONFIG; ~/.kube/config is not used unless named.");
    }
    if (files.size() > 1) {
      throw new InvalidInputException(
          "KUBECONFIG lists several files, which this program does not merge. Name one with --kubeconfig.");
    }
    return Path.of(files.get(0));
  }

  static ApiClient client(Path file, @Nullable String context) {
    try (Reader text = Files.newBufferedReader(file)) {
      KubeConfig config = KubeConfig.loadKubeConfig(text);
      config.setFile(file.toAbsolutePath().toFile());
      check(config, file, context == null ? config.getCurrentContext() : context);
      return ClientBuilder.kubeconfig(config).build();
    } catch (InvalidInputException e) {
      throw e;
    } catch (NoSuchFileException e) {
      throw new InvalidInputException(
          e.getFile() + ": no such file. Check the kubeconfig's path, and the paths in it.");
    } catch (YAMLException | ClassCastException | NullPointerException e) {
      // The parser's message would quote the file, credentials included.
      throw new InvalidInputException(
          file + ": not a kubeconfig. Check it with kubectl config view.");
    } catch (IOException | RuntimeException e) {
      throw new InvalidInputException(file + ": this kubeconfig cannot be used: " + e.getMessage());
    }
  }

  private static void check(KubeConfig config, Path file, @Nullable String context) {
    if (context == null || !config.setContext(context)) {
      throw new InvalidInputException(
          file
              + ": has no "
              + (context == null ? "current context" : "context \"" + context + "\"")
              + ". Name one with --context.");
    }
    String server = config.getServer();
    if (server == null || server.isBlank()) {
      throw new InvalidInputException(
          file + ": the context \"" + context + "\" has no server. Check its cluster entry.");
    }
    if (HttpUrl.parse(server.contains("://") ? server : "https://" + server) == null) {
      throw new InvalidInputException(
          file + ": the server of context \"" + context + "\" is not an HTTP URL. Correct it.");
    }
    Object user = entry(config.getContexts(), context, "context").get("user");
    if (entry(config.getUsers(), user, "user").keySet().stream()
        .anyMatch(key -> String.valueOf(key).matches("as(-.*)?"))) {
      // The official client drops these fields, and would act with the impersonator's own rights.
      throw new InvalidInputException(
          file
              + ": the context \""
              + context
              + "\" impersonates someone, which this program cannot do. Use their own credentials.");
    }
  }

  private static Map<?, ?> entry(@Nullable List<?> entries, @Nullable Object name, String field) {
    for (Object entry : entries == null ? List.of() : entries) {
      if (entry instanceof Map<?, ?> named
          && Objects.equals(named.get("name"), name)
          && named.get(field) instanceof Map<?, ?> content) {
        return content;
      }
    }
    return Map.of();
  }
}
