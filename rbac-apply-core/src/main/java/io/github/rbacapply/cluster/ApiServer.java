package io.github.rbacapply.cluster;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.net.PercentEscaper;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.Internal;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ListPage;
import io.github.rbacapply.json.MergePatch;
import io.github.rbacapply.json.Namespace;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The API server as one call sees it. Every request for an object gets its path here, and so passes
 * the scope.
 */
@Internal
public final class ApiServer {

  private static final PercentEscaper ESCAPER = new PercentEscaper("-._~", false);

  private static final String DRY_RUN = "&dryRun=All";
  private static final int MOST_WARNINGS = 100;

  private final Set<String> warnings = ConcurrentHashMap.newKeySet();
  private final RequestSender sender;
  private final Scope scope;
  private final String writeOptions;

  public ApiServer(RequestSender sender, Scope scope, String fieldManager) {
    this.writeOptions = "?fieldManager=" + escape(fieldManager);
    this.sender = sender;
    this.scope = scope;
  }

  public @Nullable Stored get(ObjectKey key) {
    String whatFailed = key + " could not be read";
    Transport.Reply reply = sender.send(whatFailed, "GET", objectPath(key), null);
    return ServerErrors.isNotFound(reply) ? null : object(whatFailed, key, reply);
  }

  /** Lists the objects that the selector {@code label} matches, or all if it is empty. */
  public ListPage list(ListScope where, String label, String next, int limit) {
    Kind kind = where.kind();
    String namespace = where.namespace();
    String whatFailed = where + " could not be listed";
    String path =
        collectionPath(new ObjectKey(kind, namespace, ""))
            + "?limit="
            + limit
            + (label.isEmpty() ? "" : "&labelSelector=" + ESCAPER.escape(label))
            + (next.isEmpty() ? "" : "&continue=" + ESCAPER.escape(next));
    return parseText(
        whatFailed, sender.send(whatFailed, "GET", path, null), text -> ListPage.read(kind, text));
  }

  /** Lists the namespaces that match and are not being deleted, in one consistent answer. */
  public Set<String> activeNamespaces(Selector selector) {
    String whatFailed = "Namespaces could not be listed, so nothing was granted or pruned";
    String path = Namespace.PATH + "?labelSelector=" + escape(textOf(selector));
    var found = new ArrayList<Namespace>();
    var unused =
        parseText(
            whatFailed,
            sender.send(whatFailed, "GET", path, null),
            text -> ListPage.read(Namespace.KIND, text, item -> found.add(Namespace.read(item))));
    return found.stream()
        .filter(namespace -> !namespace.isTerminating() && selector.matches(namespace.labels()))
        .map(Namespace::name)
        .collect(toSet());
  }

  public Stored create(RbacObject object, String unmodelled) {
    return create(object, unmodelled, "");
  }

  /** Returns what the server would make of {@code object}. */
  public Stored dryRunCreate(RbacObject object) {
    return create(object, "", DRY_RUN);
  }

  private Stored create(RbacObject object, String unmodelled, String options) {
    ObjectKey key = object.key();
    String whatFailed = key + " could not be created";
    String path = collectionPath(key) + writeOptions + options;
    return object(
        whatFailed,
        key,
        write(key, whatFailed, "POST", path, ObjectWriter.write(object, unmodelled).toString()));
  }

  public Stored patch(Stored actual, RbacObject result) {
    return patch(actual, result, "");
  }

  /** Returns what the server would make of this patch. */
  public Stored dryRunPatch(Stored actual, RbacObject result) {
    return patch(actual, result, DRY_RUN);
  }

  private Stored patch(Stored actual, RbacObject result, String options) {
    ObjectKey key = actual.key();
    String whatFailed = key + " could not be updated";
    Transport.Reply reply =
        write(
            key,
            whatFailed,
            "PATCH",
            objectPath(key) + writeOptions + options,
            MergePatch.between(actual, result).toString());
    if (ServerErrors.isNotFound(reply)) {
      // A missing role is a 404 too, and often has the binding's name.
      Stored now = get(key);
      if (now == null || !now.uid().equals(actual.uid())) {
        throw new RequestFailed(
            Reason.CONTENDED, whatFailed + ": others deleted it meanwhile. Try again.");
      }
    }
    return object(whatFailed, key, reply);
  }

  /** Deletes exactly the object that was read, and returns it if finalizers hold it. */
  public @Nullable Stored delete(Stored actual) {
    var preconditions = new JsonObject();
    preconditions.addProperty("uid", actual.uid());
    preconditions.addProperty("resourceVersion", actual.resourceVersion());
    var options = new JsonObject();
    options.add("preconditions", preconditions);
    return delete(actual.key(), options);
  }

  /** Fails unless the caller may delete the object with this key, which need not exist. */
  public void dryRunDelete(ObjectKey key) {
    var options = new JsonObject();
    Json.putStrings(
        options, "dryRun", List.of("All")); // With a body, the server ignores dryRun in the query.
    var unused = delete(key, options);
  }

  public Identity whoAmI() {
    String whatFailed =
        "The caller's identity, which needs Kubernetes 1.28 or later, could not be learned";
    return review(
        whatFailed,
        "authentication.k8s.io/v1",
        "SelfSubjectReview",
        new JsonObject(),
        status -> {
          JsonObject user = Json.object(status, "userInfo");
          return new Identity(Json.requiredString(user, "username"), Json.strings(user, "groups"));
        });
  }

  /**
   * Asks whether the caller may use {@code verb} on an object or, if it has no name, on its kind.
   */
  public boolean may(String verb, ObjectKey key) {
    return review(
        key + " could not be created",
        "authorization.k8s.io/v1",
        "SelfSubjectAccessReview",
        accessReview(verb, key),
        status -> Json.flag(status, "allowed"));
  }

  /** Returns the body of that question. */
  public static JsonObject accessReview(String verb, ObjectKey key) {
    var attributes = new JsonObject();
    attributes.addProperty("verb", verb);
    attributes.addProperty("group", key.kind().apiGroup());
    attributes.addProperty("resource", key.kind().resource());
    attributes.addProperty("namespace", key.namespace());
    attributes.addProperty("name", key.name());
    var spec = new JsonObject();
    spec.add("resourceAttributes", attributes);
    var body = new JsonObject();
    body.add("spec", spec);
    return body;
  }

  /** Returns the refusal for an object outside {@code scope}. */
  static Failure outOfScope(ObjectKey key, Scope scope) {
    String fix =
        !scope.kinds().contains(key.kind())
            ? "Add its kind to Scope.limitedTo"
            : key.kind().isNamespaced()
                ? "Add its namespace to those that the operator watches, or to the Scope given to within"
                : "Widen the scope with Scope.withClusterScoped";
    return Failure.of(
        Reason.OUT_OF_SCOPE, "%s is outside the scope, %s. %s.".formatted(key, scope, fix));
  }

  private @Nullable Stored delete(ObjectKey key, JsonObject options) {
    String whatFailed = key + " could not be deleted";
    options.addProperty("apiVersion", "v1");
    options.addProperty("kind", "DeleteOptions");
    options.addProperty("propagationPolicy", "Background"); // The other policies add a finalizer.
    Transport.Reply reply = write(key, whatFailed, "DELETE", objectPath(key), options.toString());
    if (ServerErrors.isNotFound(reply)
        || parse(whatFailed, reply, json -> Json.string(json, "kind").equals("Status"))) {
      return null;
    }
    Stored last = object(whatFailed, key, reply);
    return last.finalizers().isEmpty() ? null : last;
  }

  /** Returns what the server and its admission have warned of, in order. */
  public List<String> warnings() {
    return ImmutableList.sortedCopyOf(warnings);
  }

  private Transport.Reply write(
      ObjectKey key, String whatFailed, String method, String path, String body) {
    Transport.Reply reply = sender.send(whatFailed, method, path, body);
    for (String warning : reply.warnings()) {
      if (warnings.size() < MOST_WARNINGS) {
        warnings.add(
            "The server warns of " + key + ": " + Text.printable(Text.shortened(warning, 600)));
      }
    }
    return reply;
  }

  private <T> T review(
      String whatFailed,
      String apiVersion,
      String kind,
      JsonObject body,
      Function<JsonObject, T> read) {
    body.addProperty("apiVersion", apiVersion);
    body.addProperty("kind", kind);
    String path = "/apis/" + apiVersion + "/" + kind.toLowerCase(Locale.ROOT) + "s";
    Transport.Reply reply = sender.send(whatFailed, "POST", path, body.toString());
    if (reply.status() == 404) {
      throw new RequestFailed(
          Reason.FORBIDDEN, whatFailed + ": the server has no " + kind + ". Upgrade it.");
    }
    return parse(whatFailed, reply, json -> read.apply(Json.object(json, "status")));
  }

  private String objectPath(ObjectKey key) {
    // These would address the collection, where a DELETE removes everything.
    checkArgument(!Set.of("", ".", "..").contains(key.name()), "%s has no usable name", key);
    return collectionPath(key) + "/" + ESCAPER.escape(key.name());
  }

  private String collectionPath(ObjectKey key) {
    if (!scope.contains(key)) {
      throw new RequestFailed(outOfScope(key, scope));
    }
    return ListScope.of(key).path();
  }

  public static String escape(String text) {
    return ESCAPER.escape(text);
  }

  private static Stored object(String whatFailed, ObjectKey key, Transport.Reply reply) {
    return parse(
        whatFailed,
        reply,
        json -> {
          Stored stored = ObjectReader.read(key.kind(), json);
          if (!stored.key().equals(key)) {
            throw new JsonParseException("another object");
          }
          return stored;
        });
  }

  static <T> T parse(String whatFailed, Transport.Reply reply, Function<JsonObject, T> read) {
    return parseText(whatFailed, reply, read.compose(ListPage::parseItem));
  }

  private static <T> T parseText(
      String whatFailed, Transport.Reply reply, Function<String, T> read) {
    if (reply.status() / 100 != 2) {
      throw ServerErrors.explain(whatFailed, reply);
    }
    try {
      return read.apply(reply.body());
    } catch (JsonParseException e) {
      throw new RequestFailed(
          Reason.UNAVAILABLE,
          whatFailed
              + ": the answer is not what an API server sends. Check the client's address and any proxy.");
    }
  }

  /** Returns a selector as a list request spells it. */
  static String textOf(Selector selector) {
    var terms = new ArrayList<String>();
    selector.matchLabels().forEach((key, value) -> terms.add(key + "=" + value));
    for (Selector.Requirement term : selector.matchExpressions()) {
      terms.add(
          switch (term.operator()) {
            case "Exists" -> term.key();
            case "DoesNotExist" -> "!" + term.key();
            default ->
                "%s %s (%s)"
                    .formatted(
                        term.key(),
                        term.operator().toLowerCase(Locale.ROOT),
                        String.join(",", term.values()));
          });
    }
    return String.join(",", terms);
  }
}
