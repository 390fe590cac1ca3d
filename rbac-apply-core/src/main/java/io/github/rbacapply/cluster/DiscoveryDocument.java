package io.github.rbacapply.cluster;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.Internal;
import io.github.rbacapply.access.GroupResource;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * One reply of an API server's discovery.
 *
 * <p>Ask {@code /api} and {@code /apis} with {@link #ACCEPT}, then each of the replies' {@link
 * #paths}, and join the {@link #catalog}s.
 */
@Internal
public final class DiscoveryDocument {
  /** The Accept header that gets aggregated v2, else v2beta1, else the legacy form. */
  public static final String ACCEPT =
      "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,"
          + "application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,"
          + "application/json";

  private static final Pattern GROUP_VERSION =
      Pattern.compile("([a-z0-9][-a-z0-9.]*/)?[a-z0-9][-a-z0-9]*");

  private final Map<GroupResource, ResourceScope> scopes = new HashMap<>();
  private final Set<String> unavailable = new TreeSet<>();
  private final List<String> paths = new ArrayList<>();

  private DiscoveryDocument() {}

  /**
   * Reads an {@code APIGroupDiscoveryList}, {@code APIVersions}, {@code APIGroupList} or {@code
   * APIResourceList}. A resource whose scope is not stated is left out.
   *
   * @throws InvalidInputException if the text is none of those
   */
  public static DiscoveryDocument parse(String json) {
    var document = new DiscoveryDocument();
    try {
      document.read(Json.parseObject(json));
    } catch (JsonParseException e) {
      var invalid = notDiscovery(json);
      invalid.initCause(e);
      throw invalid;
    }
    return document;
  }

  /** Returns what stands in for the reply to one of the {@link #paths} that could not be read. */
  public static DiscoveryDocument unavailable(String path) {
    var document = new DiscoveryDocument();
    document.unavailable.add(path.replaceFirst("^/apis?/", ""));
    return document;
  }

  /** Returns the resources that this reply lists. */
  public ResourceCatalog catalog() {
    return new ResourceCatalog(scopes, unavailable);
  }

  /**
   * Returns the paths at which a legacy reply keeps its resources, such as {@code /apis/apps/v1}.
   */
  public List<String> paths() {
    return List.copyOf(paths);
  }

  private void read(JsonObject root) {
    switch (Json.string(root, "kind")) {
      case "APIGroupDiscoveryList" ->
          Json.objects(root, "items").forEach(this::readAggregatedGroup);
      case "APIVersions" -> Json.strings(root, "versions").forEach(this::follow);
      case "APIGroupList" ->
          Json.objects(root, "groups").stream()
              .flatMap(group -> Json.objects(group, "versions").stream())
              .forEach(version -> follow(Json.string(version, "groupVersion")));
      case "APIResourceList" -> readResourceList(root);
      default -> throw notDiscovery(root.toString());
    }
  }

  /** The name becomes part of a URL, and an aggregated API server chooses it. */
  private void follow(String groupVersion) {
    if (GROUP_VERSION.matcher(groupVersion).matches()) {
      paths.add((groupVersion.contains("/") ? "/apis/" : "/api/") + groupVersion);
    } else {
      unavailable.add(groupVersion);
    }
  }

  private void readAggregatedGroup(JsonObject item) {
    String group = Json.string(Json.object(item, "metadata"), "name");
    for (JsonObject version : Json.objects(item, "versions")) {
      if (Json.string(version, "freshness").equals("Stale")) {
        unavailable.add((group.isEmpty() ? "" : group + "/") + Json.string(version, "version"));
      }
      for (JsonObject resource : Json.objects(version, "resources")) {
        String name = Json.string(resource, "resource");
        String scope = Json.string(resource, "scope");
        if (scope.equals("Cluster") || scope.equals("Namespaced")) {
          ResourceScope known =
              scope.equals("Cluster") ? ResourceScope.CLUSTER : ResourceScope.NAMESPACED;
          add(group, name, known);
          Json.objects(resource, "subresources")
              .forEach(sub -> add(group, name + "/" + Json.string(sub, "subresource"), known));
        }
      }
    }
  }

  private void readResourceList(JsonObject list) {
    String groupVersion = Json.string(list, "groupVersion");
    if (groupVersion.isEmpty()) {
      throw notDiscovery(list.toString());
    }
    String group = groupVersion.substring(0, Math.max(0, groupVersion.indexOf('/')));
    for (JsonObject resource : Json.objects(list, "resources")) {
      if (Json.has(resource, "namespaced")) {
        ResourceScope scope =
            Json.flag(resource, "namespaced") ? ResourceScope.NAMESPACED : ResourceScope.CLUSTER;
        add(group, Json.string(resource, "name"), scope);
      }
    }
  }

  /** Rules name no version, so where versions disagree the scope that grants less is kept. */
  private void add(String group, String resource, ResourceScope scope) {
    var entry = new GroupResource(group, resource);
    if (entry.parent().isPlain()) {
      scopes.merge(entry, scope, (one, other) -> one == other ? one : ResourceScope.NAMESPACED);
    }
  }

  private static InvalidInputException notDiscovery(String text) {
    return new InvalidInputException(
        Text.quoted(text)
            + " is not a discovery document. Check that it came from an API server's /api or /apis.");
  }
}
