package io.github.rbacapply.access;

import io.github.rbacapply.Internal;
import io.github.rbacapply.text.Text;
import java.util.Locale;
import java.util.stream.Stream;

/** A resource, or a subresource, of one API group. */
@Internal
public record GroupResource(String apiGroup, String resource) {
  /** Returns the names that a kind's resource may have, as for Pod, Ingress and NetworkPolicy. */
  static Stream<String> pluralsOf(String kind) {
    String word = kind.toLowerCase(Locale.ROOT);
    return Stream.of(word, word + "s", word + "es", word.replaceFirst("y$", "ies"));
  }

  /** Returns the resource without its subresource. */
  public GroupResource parent() {
    int slash = resource.indexOf('/');
    return slash < 0 ? this : new GroupResource(apiGroup, resource.substring(0, slash));
  }

  /** Returns whether this is one whole resource: no wildcard and no subresource. */
  public boolean isPlain() {
    return !resource.isEmpty() && !resource.contains("/") && !(apiGroup + resource).contains("*");
  }

  /** Returns kubectl's spelling, such as {@code deployments.apps/scale}. */
  @Override
  public String toString() {
    String parent = parent().resource;
    return Text.printable(
        parent + (apiGroup.isEmpty() ? "" : "." + apiGroup) + resource.substring(parent.length()));
  }
}
