package io.github.rbacapply.cluster;

import static io.github.rbacapply.cluster.ApiServer.escape;

import com.google.gson.JsonObject;
import io.github.rbacapply.Internal;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Gone;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.text.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Asks whether a resource or an account is gone. Only a clear "not found" from inside the scope
 * says so. The names come from objects in the cluster, and so may be anything.
 */
@Internal
public record AbsenceCheck(RequestSender sender, Scope scope) {
  /** Returns those of the doubts that are all gone, and reports what could not be asked. */
  public Gone confirmed(List<Gone> doubts, Consumer<Failure> onFailure) {
    Gone gone = Gone.NOTHING;
    for (Gone doubt : doubts) {
      try {
        gone = sender.retrying(() -> confirms(doubt)) ? gone.plus(doubt) : gone;
      } catch (RequestFailed failed) {
        onFailure.accept(failed.failure());
      }
    }
    return gone;
  }

  private boolean confirms(Gone doubt) {
    return doubt.accounts().stream().allMatch(this::isGone)
        && doubt.instances().stream().allMatch(each -> isGone(each.resource().orElseThrow()));
  }

  private boolean isGone(ObjectKey account) {
    return scope.contains(account)
        && Syntax.isNamespace(account.namespace())
        && isAbsent(account, ListScope.of(account).path(), "ServiceAccount", account.name());
  }

  private boolean isGone(ResourceKey resource) {
    String namespace = resource.namespace();
    boolean isInScope =
        namespace.isEmpty()
            ? scope.includesClusterScoped()
            : Syntax.isNamespace(namespace)
                && scope.namespaces().map(all -> all.contains(namespace)).orElse(true);
    return isInScope
        && collectionOf(resource)
            .filter(path -> isAbsent(resource, path, resource.kind(), resource.name()))
            .isPresent();
  }

  /** A caller with informers may have the right to list, and not to get. */
  private boolean isAbsent(Object what, String collection, String kind, String name) {
    if (name.equals(".") || name.equals("..")) {
      return false;
    }
    String whatFailed = whatFailed(what);
    Transport.Reply reply = sender.send(whatFailed, "GET", collection + "/" + escape(name), null);
    if (reply.status() == 403) {
      String selector = "metadata.name=" + name.replaceAll("[\\\\,=]", "\\\\$0");
      return read(
          what,
          collection + "?fieldSelector=" + escape(selector),
          list ->
              Json.string(list, "kind").equals(kind + "List")
                  && Json.objects(list, "items").isEmpty());
    }
    // A path that the server does not serve is "not found" too, but then it names no object.
    return ServerErrors.isNotFound(reply)
        ? ServerErrors.namesObject(reply, name)
        : ApiServer.parse(whatFailed, reply, found -> false);
  }

  private Optional<String> collectionOf(ResourceKey resource) {
    String group = "/apis/" + escape(resource.apiGroup());
    List<String> versions =
        resource.apiGroup().isEmpty()
            ? List.of("/api/v1")
            : read(
                resource,
                group,
                json ->
                    Json.objects(json, "versions").stream()
                        .map(each -> group + "/" + escape(Json.string(each, "version")))
                        .toList());
    String home = resource.namespace().isEmpty() ? "" : "/namespaces/" + resource.namespace();
    for (String version : versions) {
      Optional<String> plural = read(resource, version, json -> pluralIn(json, resource));
      if (plural.isPresent()) {
        return Optional.of(version + home + "/" + escape(plural.get()));
      }
    }
    return Optional.empty();
  }

  private static Optional<String> pluralIn(JsonObject discovery, ResourceKey resource) {
    return Json.objects(discovery, "resources").stream()
        .filter(each -> Json.string(each, "kind").equals(resource.kind()))
        .filter(each -> Json.flag(each, "namespaced") != resource.namespace().isEmpty())
        .map(each -> Json.string(each, "name"))
        .filter(name -> !name.contains("/"))
        .findFirst();
  }

  private <T> T read(Object what, String path, Function<JsonObject, T> read) {
    return ApiServer.parse(
        whatFailed(what), sender.send(whatFailed(what), "GET", path, null), read);
  }

  private static String whatFailed(Object what) {
    return "The server did not say whether " + what + " still exists";
  }
}
