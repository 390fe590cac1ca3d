package io.github.rbacapply.internal.testkit.install;

import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;

/**
 * One object of any kind.
 *
 * @param source the file that it came from
 * @param json the object
 */
public record Document(String source, JsonObject json) {
  public boolean isDefinition() {
    return apiVersion().startsWith("apiextensions.k8s.io/")
        && kind().equals("CustomResourceDefinition");
  }

  boolean isNamespace() {
    return apiVersion().equals("v1") && kind().equals("Namespace");
  }

  public String apiVersion() {
    return JsonTree.string(json, "apiVersion");
  }

  public String kind() {
    return JsonTree.string(json, "kind");
  }

  public String name() {
    return JsonTree.string(json, "metadata", "name");
  }

  public String namespace() {
    return JsonTree.string(json, "metadata", "namespace");
  }

  @Override
  public String toString() {
    return kind() + " " + name() + " of " + source;
  }
}
