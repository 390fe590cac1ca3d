package io.github.rbacapply.internal.testkit.rights;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import io.github.rbacapply.json.MergePatch;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One request, and all that the server asks of its sender. */
public final class Demand {
  /** Admission also answers 403, for a quota or a terminating namespace. No right would help. */
  private static final Pattern DENIED_BY_RBAC =
      Pattern.compile(
          "User \".*\" cannot |attempting to grant RBAC permissions|to use the aggregationRule");

  /** Older servers give no cause when an update or a patch may not create its object. */
  private static final Pattern CREATE_DENIED =
      Pattern.compile("\" cannot create resource |\" is forbidden: (RBAC: .*)?$");

  private static final Pattern ONE_NAME = Pattern.compile("(?:^|,)metadata\\.name==?([^,]+)");

  /** The server lets a change to these alone pass without escalation prevention. */
  private static final Set<String> UNGUARDED =
      Set.of("finalizers", "ownerReferences", "resourceVersion", "uid");

  final String request;
  final String denial;
  final List<Need> needs = new ArrayList<>();
  final boolean isWrite;
  final Optional<Question> question;

  /** The custom resources that the request is for, or that own what it writes. */
  final Set<CustomResource> resources;

  /** A custom resource. The UID is empty where a request does not show it. */
  record CustomResource(String namespace, String name, String uid) {}

  /** A need that no request has shown. */
  Demand(String request, Need need) {
    this.request = request;
    denial = "";
    isWrite = false;
    question = Optional.empty();
    resources = Set.of();
    needs.add(need);
  }

  /**
   * Works out what a request needs.
   *
   * @param request what messages call it
   * @param reply the body of a 403, or of the answer to a self review or to a write of a role or
   *     binding
   * @param stored finds a role or binding as it was at about that time
   */
  public Demand(
      String request,
      RequestInfo info,
      int status,
      String reply,
      Function<ObjectKey, Optional<RbacObject>> stored) {
    this.request = request;
    isWrite = info.isWrite();
    question = status / 100 == 2 ? Question.of(info, reply) : Optional.empty();
    resources = customResources(info);
    String message = JsonTree.string(JsonTree.parseOrEmpty(reply), "message");
    boolean mayCreate = Set.of("update", "patch").contains(info.verb());
    boolean createDenied = mayCreate && status == 403 && CREATE_DENIED.matcher(message).find();
    denial =
        createDenied || (status == 403 && DENIED_BY_RBAC.matcher(message).find()) ? message : "";
    needs.add(Need.of(access(info, info.verb())));
    if (createDenied || (mayCreate && status == 201)) {
      needs.add(Need.of(access(info, "create")));
    }
    if (!changesOnlyUnguarded(info)) {
      written(info, status, reply, stored)
          .flatMap(object -> Need.againstEscalation(object, info.name(), stored))
          .ifPresent(needs::add);
    }
  }

  /** Returns whether RBAC refused the request. */
  public boolean wasDenied() {
    return !denial.isEmpty();
  }

  /** Returns the role or binding as the request left it, or would have. */
  public static Optional<RbacObject> written(
      RequestInfo info,
      int status,
      String reply,
      Function<ObjectKey, Optional<RbacObject>> stored) {
    Optional<Kind> kind = info.kind().filter(each -> each != Kind.SERVICE_ACCOUNT);
    if (kind.isEmpty() || !Set.of("create", "update", "patch").contains(info.verb())) {
      return Optional.empty();
    }
    JsonObject json = JsonTree.parseOrEmpty(status / 100 == 2 ? reply : info.body());
    if (status / 100 != 2 && info.verb().equals("patch")) {
      Optional<RbacObject> before =
          stored.apply(new ObjectKey(kind.get(), info.namespace(), info.name()));
      if (before.isPresent()) {
        json = MergePatch.apply(ObjectWriter.write(before.get(), ""), json);
      }
    }
    try {
      RbacObject object = ObjectReader.read(kind.get(), json).object();
      return Optional.of(
          object.withKey(new ObjectKey(kind.get(), info.namespace(), object.key().name())));
    } catch (JsonParseException | IllegalArgumentException notAnObject) {
      return Optional.empty(); // The server has refused it too.
    }
  }

  private static Set<CustomResource> customResources(RequestInfo info) {
    var found = new HashSet<CustomResource>();
    if (!info.name().isEmpty()
        && ResourceCatalog.builtIn().scopeOf(info.group(), info.resource())
            == ResourceScope.UNKNOWN) {
      found.add(new CustomResource(info.namespace(), info.name(), ""));
    }
    for (JsonElement owner :
        JsonTree.items(JsonTree.parseOrEmpty(info.body()), "metadata", "ownerReferences")) {
      if (JsonTree.string(owner, "apiVersion").contains(".")) {
        found.add(
            new CustomResource(
                info.namespace(), JsonTree.string(owner, "name"), JsonTree.string(owner, "uid")));
      }
    }
    return found;
  }

  private static AccessRequest access(RequestInfo info, String verb) {
    if (info.resource().isEmpty()) {
      return AccessRequest.to(verb).onUrl(info.http().url().encodedPath());
    }
    Matcher selected = ONE_NAME.matcher(info.query("fieldSelector"));
    boolean selectsOne = Set.of("list", "watch").contains(verb) && selected.find();
    return AccessRequest.to(verb)
        .onResource(
            info.group(),
            info.resource() + (info.subresource().isEmpty() ? "" : "/" + info.subresource()))
        .in(info.namespace())
        .named(selectsOne ? selected.group(1) : info.name());
  }

  private static boolean changesOnlyUnguarded(RequestInfo info) {
    JsonObject patch = JsonTree.parseOrEmpty(info.body());
    return info.verb().equals("patch")
        && patch.keySet().equals(Set.of("metadata"))
        && UNGUARDED.containsAll(JsonTree.object(patch, "metadata").keySet());
  }
}
