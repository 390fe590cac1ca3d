package io.github.rbacapply.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.rewrite.Move;
import io.github.rbacapply.rewrite.Narrow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what the desired state is. */
final class InputOptions {
  static final Path STANDARD_INPUT = Path.of("-");
  private static final Pattern MANIFEST_NAME = Pattern.compile("(?is)[^.].*\\.(ya?ml|json)");
  private static final Pattern SCOPE =
      Pattern.compile(
          "(?<resource>[^.*/=]++)\\.?(?<group>[^*/=]*)=(?<scope>(?i)cluster|namespaced)");

  @Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "FILE",
      description =
          "A YAML or JSON file, a directory of them, or - for standard input. Repeatable.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "The namespace of objects and accounts that name none.")
  @Nullable String namespace;

  @Option(
      names = "--move",
      paramLabel = "OLD=NEW",
      description =
          "Move objects, and the subjects that name their accounts, to another namespace. Repeatable.")
  List<String> moves = new ArrayList<>();

  @Option(
      names = "--narrow",
      paramLabel = "BINDING=NS,NS",
      description =
          "Confine a ClusterRoleBinding to these namespaces, keeping its cluster-scoped part. Repeatable.")
  List<String> narrowings = new ArrayList<>();

  @Option(
      names = "--wildcards",
      paramLabel = "confine|expand",
      description =
          "Whether --narrow confines wildcards to the namespaces, or keeps the cluster-scoped resources that they match.")
  @Nullable Wildcards wildcards;

  @Option(
      names = "--scope",
      paramLabel = "RESOURCE.GROUP=SCOPE",
      description = "Say that a resource's scope is cluster or namespaced. Repeatable.")
  List<String> scopes = new ArrayList<>();

  enum Wildcards {
    CONFINE,
    EXPAND
  }

  private @Nullable String emptyPipe;

  Desired load(Terminal terminal) {
    return load(terminal, ResourceCatalog::empty);
  }

  /** Reads and rewrites the input. Only narrowing asks for {@code discovery}. */
  Desired load(Terminal terminal, Supplier<ResourceCatalog> discovery) {
    Manifests manifests = read(terminal);
    Bundle bundle =
        namespace == null ? manifests.bundle() : manifests.bundle().withDefaultNamespace(namespace);
    ResourceCatalog known =
        narrowings.isEmpty()
            ? ResourceCatalog.builtIn()
            : ResourceCatalog.builtIn().plus(discovery.get());
    var desired =
        new Desired(
            bundle,
            withScopes(known.plus(manifests.catalog())),
            List.of(),
            manifests.warnings().size());
    Move move = null;
    for (String pair : moves) {
      Assignment parts = Assignment.parse(pair, "--move takes OLD=NEW");
      move =
          move == null
              ? Move.of(parts.left(), parts.right())
              : move.and(parts.left(), parts.right());
    }
    if (move != null) {
      desired = desired.rewritten(move::applyTo);
    }
    for (String narrowing : narrowings) {
      Assignment parts = Assignment.parse(narrowing, "--narrow takes BINDING=NS,NS");
      List<String> namespaces = Stream.of(parts.right().split(",", -1)).map(String::strip).toList();
      desired =
          desired.rewritten(
              Narrow.of(parts.left(), namespaces).knowing(desired.catalog()).with(mode())::applyTo);
    }
    return desired;
  }

  private Narrow.Mode mode() {
    if (wildcards == null) {
      return Narrow.Mode.KEEP_CLUSTER_SCOPED;
    }
    return switch (wildcards) {
      case CONFINE -> Narrow.Mode.CONFINE_WILDCARDS;
      case EXPAND -> Narrow.Mode.EXPAND_WILDCARDS;
    };
  }

  private ResourceCatalog withScopes(ResourceCatalog known) {
    ResourceCatalog catalog = known;
    for (String given : scopes) {
      Matcher parts = SCOPE.matcher(given);
      if (!parts.matches()) {
        throw new InvalidInputException(
            "--scope takes RESOURCE.GROUP=cluster or RESOURCE.GROUP=namespaced, not \""
                + given
                + "\".");
      }
      catalog =
          catalog.with(
              parts.group("group"),
              parts.group("resource"),
              ResourceScope.valueOf(parts.group("scope").toUpperCase(Locale.ROOT)));
    }
    return catalog;
  }

  /**
   * Reports each narrowed binding that keeps subjects, as one does that is shared or additive, and
   * returns the exit status.
   */
  int reportStillWide(Stream<Change> changes, Terminal terminal) {
    List<ObjectKey> narrowed =
        narrowings.stream()
            .map(narrowing -> Assignment.parse(narrowing, "--narrow takes BINDING=NS,NS").left())
            .map(ObjectKey::clusterRoleBinding)
            .toList();
    List<Change> wide =
        changes
            .filter(change -> narrowed.contains(change.key()))
            .filter(
                change ->
                    change.after().orElse(null) instanceof Binding binding
                        && !binding.subjects().isEmpty())
            .toList();
    wide.forEach(
        change ->
            terminal.note(
                "error: "
                    + change.key()
                    + " still grants its role in every namespace. Remove its subjects, or delete it."));
    return wide.isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  /** A command that failed leaves no output, and all that it was to write would be pruned. */
  void refuseEmptyInputs(PolicyOptions choices, Desired desired) {
    if (choices.owner == null || (desired.bundle().isEmpty() && choices.allowEmpty)) {
      return;
    }
    if (desired.bundle().isEmpty()) {
      throw new InvalidInputException(
          "the input has no RBAC object, so all that --owner has would be pruned. Correct the input or, if that is meant, give --allow-empty.");
    }
    if (emptyPipe != null) {
      throw isEmpty(emptyPipe, "Correct the command that writes to it, or leave it out.");
    }
    try {
      for (Path file : files) {
        for (Path entry : Files.isDirectory(file) ? manifestsIn(file) : List.of(file)) {
          if (!isPipe(entry) && Files.isRegularFile(entry) && isBlank(entry)) {
            throw isEmpty(entry.toString(), "Restore it, delete it, or put a comment in it.");
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static InvalidInputException isEmpty(String source, String fix) {
    return new InvalidInputException(
        source + ":1: is empty, so what it held would be pruned. " + fix);
  }

  private static List<Path> manifestsIn(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries
          .filter(entry -> MANIFEST_NAME.matcher(String.valueOf(entry.getFileName())).matches())
          .sorted()
          .toList();
    }
  }

  /** In any encoding, whatever is more than space and byte order marks has visible ASCII. */
  private static boolean isBlank(Path file) throws IOException {
    return Files.readString(file, ISO_8859_1).chars().noneMatch(each -> each > ' ' && each <= '~');
  }

  /** A pipe cannot be read again, to see whether it was blank. */
  private static boolean isPipe(Path file) {
    return file.equals(STANDARD_INPUT) || !(Files.isRegularFile(file) || Files.isDirectory(file));
  }

  private Manifests read(Path file, Terminal terminal) {
    boolean standard = file.equals(STANDARD_INPUT);
    String source = standard ? "<stdin>" : file.toString();
    Manifests manifests =
        standard ? Manifests.read(terminal.in(), source) : Manifests.read(named(file));
    if (isPipe(file) && manifests.bundle().isEmpty() && manifests.passedOver().isEmpty()) {
      emptyPipe = source;
    }
    return manifests;
  }

  private Manifests read(Terminal terminal) {
    Manifests manifests =
        files.stream()
            .distinct()
            .map(file -> read(file, terminal))
            .reduce(Manifests::plus)
            .orElseThrow();
    manifests.warnings().forEach(warning -> terminal.note("warning: " + warning));
    if (!manifests.passedOver().isEmpty()) {
      terminal.note(
          manifests.passedOver().entrySet().stream()
              .map(kind -> kind.getValue() + " " + kind.getKey())
              .collect(joining(", ", "Passed over: ", ".")));
    }
    return manifests;
  }

  /** An unset shell variable must not come to mean the working directory. */
  static Path named(Path file) {
    if (file.toString().isEmpty()) {
      throw new InvalidInputException("a file's name is empty. Use . for the working directory.");
    }
    return file;
  }

  private record Assignment(String left, String right) {
    static Assignment parse(String text, String form) {
      int sign = text.lastIndexOf('='); // A binding's name may hold one; a namespace's may not.
      if (sign <= 0 || sign == text.length() - 1) {
        throw new InvalidInputException(form + ", not \"" + text + "\".");
      }
      return new Assignment(text.substring(0, sign), text.substring(sign + 1));
    }
  }
}
