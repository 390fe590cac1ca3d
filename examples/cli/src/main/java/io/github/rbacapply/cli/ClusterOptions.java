package io.github.rbacapply.cli;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Scope;
import io.kubernetes.client.openapi.ApiClient;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which cluster, and which part of it. */
final class ClusterOptions {
  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The kubeconfig; else the file in KUBECONFIG. There is no default.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "A context other than the kubeconfig's current one.")
  @Nullable String context;

  @Option(
      names = "--within",
      paramLabel = "NS,NS",
      description = "Send no request outside these namespaces.")
  @Nullable String within;

  @Option(
      names = "--cluster-scoped",
      description = "Add ClusterRoles and ClusterRoleBindings to --within.")
  boolean clusterScoped;

  @Option(
      names = "--kinds",
      paramLabel = "KIND,KIND",
      description = "Send no request for other kinds, as in ServiceAccount,RoleBinding.")
  @Nullable String kinds;

  /** Starts building the client, since setting up TLS takes as long as reading the manifests. */
  Supplier<ApiClient> connect(Terminal terminal) {
    var client =
        CompletableFuture.supplyAsync(
            () ->
                Kubeconfigs.client(
                    Kubeconfigs.choose(kubeconfig, terminal.environment()), context));
    return () -> {
      try {
        return client.join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof InvalidInputException invalid ? invalid : e;
      }
    };
  }

  RbacApplier.Builder applier(ApiClient client) {
    return RbacApplier.on(OfficialClient.cluster(client))
        .within(
            kinds == null
                ? scope()
                : scope()
                    .limitedTo(Stream.of(kinds.split(",", -1)).map(ClusterOptions::kind).toList()));
  }

  private Scope scope() {
    if (within == null) {
      return Scope.all();
    }
    if (within.isBlank()) {
      // An unset shell variable must not come to mean every namespace.
      throw new InvalidInputException(
          "--within is empty. List namespaces, or leave it out for all.");
    }
    Scope scope = Scope.parse(within);
    return clusterScoped ? scope.withClusterScoped() : scope;
  }

  private static Kind kind(String text) {
    return Stream.of(Kind.values())
        .filter(
            kind ->
                kind.toString().equalsIgnoreCase(text.strip())
                    || kind.resource().equals(text.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "--kinds has \"" + text + "\". Use some of " + List.of(Kind.values()) + "."));
  }
}
