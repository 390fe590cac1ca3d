package io.github.rbacapply.manifest;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.rewrite.Narrow;
import io.github.rbacapply.rewrite.Rewritten;
import io.github.rbacapply.text.Text;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What YAML or JSON manifests hold: the roles, bindings and accounts, and a count of the rest.
 *
 * <pre>{@code
 * Manifests input = Manifests.read(Path.of("install.yaml"));
 * input.warnings().forEach(System.err::println);
 * Bundle desired = input.bundle().withDefaultNamespace("ops");
 * }</pre>
 *
 * <p>Input is taken whole or not at all. An {@link InvalidInputException} lists the problems, each
 * as {@code file:line: object: cause and fix}; it also reports input that cannot be read or that
 * exceeds a limit. Instances are immutable.
 */
public final class Manifests {
  private final Contents contents;
  private final Bundle bundle;

  private Manifests(Contents contents) {
    this.contents = contents;
    bundle = Bundle.of(Lists.transform(stored(contents), Stored::object));
  }

  /**
   * Reads a file, or the {@code .yaml}, {@code .yml} and {@code .json} files directly in a
   * directory. A kustomization there must do nothing but list them.
   *
   * @throws InvalidInputException if the input is refused, or a directory has no such file
   */
  public static Manifests read(Path fileOrDirectory) {
    return new Manifests(Sources.read(fileOrDirectory, Purpose.DESIRED));
  }

  /**
   * Reads a stream to its end and leaves it open. Messages call it {@code sourceName}.
   *
   * @throws InvalidInputException if the input is refused
   */
  public static Manifests read(InputStream in, String sourceName) {
    return new Manifests(Sources.read(in, sourceName, Purpose.DESIRED));
  }

  /**
   * Reads a resource, as returned by {@link Class#getResource}.
   *
   * @throws InvalidInputException if the input is refused, or the URL is null or remote
   */
  public static Manifests read(@Nullable URL resource) {
    return new Manifests(Sources.read(resource));
  }

  /**
   * Reads YAML or JSON text.
   *
   * @throws InvalidInputException if the input is refused
   */
  public static Manifests parse(String text) {
    return new Manifests(TextReader.read(text, "<text>", Purpose.DESIRED));
  }

  /**
   * Reads actual state, as saved by {@code kubectl get -o yaml}, from a file or a directory. It
   * takes what a server stores and a {@link Bundle} refuses, and keeps what the server set. Other
   * kinds are passed over.
   *
   * @throws InvalidInputException if no server could have written the input
   */
  public static List<Stored> readActual(Path fileOrDirectory) {
    return stored(Sources.read(fileOrDirectory, Purpose.ACTUAL));
  }

  /**
   * Reads actual state from a stream, as {@link #readActual(Path)} does, and leaves it open.
   *
   * @throws InvalidInputException if no server could have written the input
   */
  public static List<Stored> readActual(InputStream in, String sourceName) {
    return stored(Sources.read(in, sourceName, Purpose.ACTUAL));
  }

  /**
   * Returns the bundle as YAML that means the same to kubectl and holds no control character but
   * the line feed. Equal bundles give equal text.
   *
   * <p><b>Round trip:</b> {@code parse(toYaml(b)).bundle()} equals {@code b}, less any {@code
   * last-applied-configuration} annotation of kubectl's.
   */
  public static String toYaml(Bundle bundle) {
    return YamlWriter.write(bundle);
  }

  /** Returns the roles, bindings and accounts. Their namespaces may still be missing. */
  public Bundle bundle() {
    return bundle;
  }

  /**
   * Returns how many objects of each other kind there were, sorted by kind. A kind that is named
   * like one of ours has its group added: {@code Role.iam.example.com}.
   */
  public Map<String, Integer> passedOver() {
    return ImmutableMap.copyOf(contents.passedOver);
  }

  /** Returns the scope of each custom resource that the input defines, for narrowing and checks. */
  public ResourceCatalog catalog() {
    var scopes = Maps.transformValues(contents.scopes, Contents.Placed::value);
    return new ResourceCatalog(scopes, Set.of());
  }

  /**
   * Returns the bundle narrowed, knowing the scopes of these manifests' CRDs.
   *
   * @throws InvalidInputException as {@link Narrow#applyTo} does
   */
  public Rewritten narrow(Narrow narrowing) {
    return narrowing.knowing(catalog()).applyTo(bundle());
  }

  /**
   * Returns what was accepted but is worth showing to the author, each with its file and line:
   * fields and files that were left out, and spellings that grant more than they seem to.
   */
  public List<String> warnings() {
    return List.copyOf(contents.warnings);
  }

  /**
   * Returns what both inputs hold. An object that both define alike counts once.
   *
   * @throws InvalidInputException naming both places, if they define an object differently
   */
  public Manifests plus(Manifests other) {
    var both = new Contents();
    both.addAll(contents);
    both.addAll(other.contents);
    return new Manifests(both);
  }

  @Override
  public String toString() {
    return Text.printable(
        "Manifests[%s objects, passed over %s]"
            .formatted(bundle.objects().size(), contents.passedOver));
  }

  private static List<Stored> stored(Contents contents) {
    if (!contents.problems.isEmpty()) {
      throw new InvalidInputException(contents.problems);
    }
    return contents.objects.values().stream().map(Contents.Placed::value).toList();
  }
}
