package io.github.rbacapply.internal.testkit.rights;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import io.github.rbacapply.json.MergePatch;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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

  /**
   * Works out what a request needs.
   *
   * @param request what messages call it
   * @param reply the body of a 403, or of the answer to a write of a role or binding
   * @param stored finds a role or binding as it was at about that time
   */
  public Demand(
      String request,
      RequestInfo info,
      int status,
      String reply,
      Function<ObjectKey, Optional<RbacObject>> stored) {
    this.request = request;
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
          .flatMap(object -> againstEscalation(info, object, stored))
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
    Optional<Kind> kind =
        Stream.of(Kind.values())
            .filter(each -> each.apiGroup().equals(Kind.RBAC_GROUP))
            .filter(each -> each.apiGroup().equals(info.group()))
            .filter(each -> each.resource().equals(info.resource()))
            .findFirst();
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

  private static Optional<Need> againstEscalation(
      RequestInfo info, RbacObject written, Function<ObjectKey, Optional<RbacObject>> stored) {
    if (written instanceof Binding binding) {
      ObjectKey role = binding.roleKey();
      // The server asks in the binding's namespace, also for a ClusterRole.
      AccessRequest bind =
          AccessRequest.to("bind")
              .onResource(Kind.RBAC_GROUP, role.kind().resource())
              .in(info.namespace())
              .named(role.name());
      return Optional.of(
          new Need(
              bind, Optional.of(role), stored.apply(role).map(found -> ((Role) found).rules())));
    }
    Role role = (Role) written;
    if (role.isAggregated()) {
      // Only a holder of every right does without escalate here.
      Set<Rule> everything = Set.of(Rule.onResource("*", "*", "*"), Rule.onUrl("*", "*"));
      return Optional.of(
          new Need(access(info, "escalate"), Optional.of(role.key()), Optional.of(everything)));
    }
    return Optional.of(role.rules())
        .filter(rules -> !rules.isEmpty())
        .map(rules -> new Need(access(info, "escalate"), Optional.empty(), Optional.of(rules)));
  }

  private static boolean changesOnlyUnguarded(RequestInfo info) {
    JsonObject patch = JsonTree.parseOrEmpty(info.body());
    return info.verb().equals("patch")
        && patch.keySet().equals(Set.of("metadata"))
        && UNGUARDED.containsAll(JsonTree.object(patch, "metadata").keySet());
  }
}
