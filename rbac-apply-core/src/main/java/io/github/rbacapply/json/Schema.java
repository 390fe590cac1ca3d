package io.github.rbacapply.json;

import static io.github.rbacapply.json.Struct.Type.IGNORED;
import static io.github.rbacapply.json.Struct.Type.TEXT;
import static io.github.rbacapply.json.Struct.Type.TEXTS;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import com.google.gson.JsonParseException;
import io.github.rbacapply.Internal;
import io.github.rbacapply.json.Struct.Reader;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Selector.Requirement;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The fields of roles, bindings and accounts. Whatever reads, writes or checks them goes by this. A
 * reader throws {@link JsonParseException} for what no server would store.
 */
@Internal
public final class Schema {
  /** Why a field that many expect is not here. */
  public static final String NO_ROLE_REF_NAMESPACE =
      "roleRef.namespace cannot exist: a Role is always looked up in the binding's own namespace, and a ClusterRole has none. Remove it, and put the binding in the Role's namespace; its subjects may be in any.";

  public static final Struct<ObjectMeta> METADATA = new Struct<>(Schema::metadata);
  private static final Map<Kind, Struct<? extends RbacObject>> BY_KIND =
      Maps.toMap(List.of(Kind.values()), Schema::describe);

  /** What a writer chooses in a {@code metadata} field. */
  public record ObjectMeta(String name, String namespace, Metadata metadata) {
    ObjectKey key(Kind kind) {
      return new ObjectKey(kind, namespace, name);
    }
  }

  private Schema() {}

  /** Returns the struct of a whole object. It writes only objects of this kind. */
  @SuppressWarnings("unchecked") // An object's class follows from its kind.
  public static Struct<RbacObject> of(Kind kind) {
    return (Struct<RbacObject>) requireNonNull(BY_KIND.get(kind));
  }

  private static Struct<? extends RbacObject> describe(Kind kind) {
    return switch (kind) {
      case SERVICE_ACCOUNT -> new Struct<Account>(Schema::account);
      case ROLE, CLUSTER_ROLE -> new Struct<Role>(fields -> role(kind, fields));
      case ROLE_BINDING, CLUSTER_ROLE_BINDING ->
          new Struct<Binding>(fields -> binding(kind, fields));
    };
  }

  private static <T extends RbacObject> Reader<ObjectMeta> header(Struct<T>.Builder fields) {
    fields.text("apiVersion", object -> object.key().kind().apiVersion());
    fields.text("kind", object -> object.key().kind().toString());
    return fields.object(
        "metadata",
        METADATA,
        object -> new ObjectMeta(object.key().name(), object.key().namespace(), object.metadata()));
  }

  private static Reader<ObjectMeta> metadata(Struct<ObjectMeta>.Builder fields) {
    var name = fields.text("name", ObjectMeta::name);
    var namespace = fields.text("namespace", ObjectMeta::namespace);
    var labels = fields.textMap("labels", meta -> meta.metadata().labels());
    var annotations = fields.textMap("annotations", meta -> meta.metadata().annotations());
    var owners =
        fields.objects(
            "ownerReferences",
            new Struct<>(Schema::owner),
            meta -> meta.metadata().ownerReferences());
    fields.unwritten(TEXTS, "finalizers");
    fields.unwritten(TEXT, "uid", "resourceVersion", "deletionTimestamp");
    fields.unwritten(IGNORED, "generateName", "generation", "creationTimestamp", "managedFields");
    fields.unwritten(IGNORED, "deletionGracePeriodSeconds", "selfLink", "clusterName");
    return json ->
        new ObjectMeta(
            name.in(json),
            namespace.in(json),
            new Metadata(
                labels.in(json), annotations.in(json), ImmutableSet.copyOf(owners.in(json))));
  }

  private static Reader<OwnerReference> owner(Struct<OwnerReference>.Builder fields) {
    var apiVersion = fields.text("apiVersion", OwnerReference::apiVersion);
    var kind = fields.text("kind", OwnerReference::kind);
    var name = fields.text("name", OwnerReference::name);
    var uid = fields.text("uid", OwnerReference::uid);
    var controller = fields.flag("controller", OwnerReference::controller);
    var blocks = fields.flag("blockOwnerDeletion", OwnerReference::blockOwnerDeletion);
    return json ->
        new OwnerReference(
            apiVersion.in(json),
            kind.in(json),
            name.in(json),
            uid.in(json),
            controller.in(json),
            blocks.in(json));
  }

  private static Reader<Account> account(Struct<Account>.Builder fields) {
    var header = header(fields);
    var automount = fields.optionalFlag("automountServiceAccountToken", Account::automountToken);
    var secrets = fields.objects("secrets", new Struct<>(Schema::secret), Account::secrets);
    var byName = new Struct<String>(reference -> reference.text("name", name -> name));
    var pullSecrets = fields.objects("imagePullSecrets", byName, Account::imagePullSecrets);
    return json -> {
      ObjectMeta meta = header.in(json);
      return new Account(
          meta.key(Kind.SERVICE_ACCOUNT),
          meta.metadata(),
          automount.in(json).orElse(null),
          ImmutableSet.copyOf(secrets.in(json)),
          ImmutableSet.copyOf(pullSecrets.in(json)));
    };
  }

  private static Reader<String> secret(Struct<String>.Builder fields) {
    var name = fields.text("name", secret -> secret);
    fields.unwritten(
        IGNORED, "namespace", "kind", "apiVersion", "uid", "resourceVersion", "fieldPath");
    return name;
  }

  private static Reader<Role> role(Kind kind, Struct<Role>.Builder fields) {
    var header = header(fields);
    var aggregation =
        fields.object("aggregationRule", new Struct<>(Schema::aggregation), Role::aggregation);
    var rules = fields.objects("rules", new Struct<>(Schema::rule), Role::rules);
    return json -> {
      ObjectMeta meta = header.in(json);
      Set<Selector> selectors = aggregation.in(json);
      if (selectors.isEmpty() && Json.has(json, "aggregationRule")) {
        throw new JsonParseException(
            "aggregationRule has no selector. Add one, or remove the field.");
      }
      return new Role(
          meta.key(kind), meta.metadata(), ImmutableSet.copyOf(rules.in(json)), selectors);
    };
  }

  private static Reader<Rule> rule(Struct<Rule>.Builder fields) {
    var groups = fields.texts("apiGroups", Rule::apiGroups);
    var resources = fields.texts("resources", Rule::resources);
    var names = fields.texts("resourceNames", Rule::resourceNames);
    var urls = fields.texts("nonResourceURLs", Rule::nonResourceUrls);
    var verbs = fields.texts("verbs", Rule::verbs);
    return json ->
        new Rule(
            verbs.in(json), groups.in(json), resources.in(json), names.in(json), urls.in(json));
  }

  private static Reader<Set<Selector>> aggregation(Struct<Set<Selector>>.Builder fields) {
    var selectors =
        fields.objects("clusterRoleSelectors", new Struct<>(Schema::selector), all -> all);
    return json -> ImmutableSet.copyOf(selectors.in(json));
  }

  private static Reader<Selector> selector(Struct<Selector>.Builder fields) {
    var labels = fields.textMap("matchLabels", Selector::matchLabels);
    var expressions =
        fields.objects(
            "matchExpressions", new Struct<>(Schema::requirement), Selector::matchExpressions);
    return json -> new Selector(labels.in(json), ImmutableSet.copyOf(expressions.in(json)));
  }

  private static Reader<Requirement> requirement(Struct<Requirement>.Builder fields) {
    var key = fields.text("key", Requirement::key);
    var operator = fields.text("operator", Requirement::operator);
    var values = fields.texts("values", Requirement::values);
    return json -> new Requirement(key.in(json), operator.in(json), values.in(json));
  }

  private static Reader<Binding> binding(Kind kind, Struct<Binding>.Builder fields) {
    var header = header(fields);
    var roleRef = fields.object("roleRef", new Struct<>(Schema::roleRef), Binding::roleRef);
    var subjects = fields.objects("subjects", new Struct<>(Schema::subject), Binding::subjects);
    return json -> {
      ObjectMeta meta = header.in(json);
      RoleRef role = roleRef.in(json);
      Set<Subject> sorted = ImmutableSortedSet.copyOf(subjects.in(json));
      return new Binding(meta.key(kind), meta.metadata(), role, sorted);
    };
  }

  private static Reader<RoleRef> roleRef(Struct<RoleRef>.Builder fields) {
    var group = fields.text("apiGroup", ref -> Kind.RBAC_GROUP);
    var kind = fields.text("kind", ref -> ref.kind().toString());
    var name = fields.text("name", RoleRef::name);
    return json -> {
      Kind role =
          Kind.parse(kind.in(json))
              .filter(Kind::isRole)
              .orElseThrow(() -> unsupported("roleRef.kind", kind.in(json), "Role or ClusterRole"));
      checkGroup("roleRef.apiGroup", group.in(json), Kind.RBAC_GROUP);
      return new RoleRef(role, name.in(json));
    };
  }

  private static Reader<Subject> subject(Struct<Subject>.Builder fields) {
    var group = fields.text("apiGroup", subject -> subject.type().apiGroup());
    var kind = fields.text("kind", subject -> subject.type().toString());
    var name = fields.text("name", Subject::name);
    var namespace = fields.text("namespace", Subject::namespace);
    String kinds = "ServiceAccount, User or Group";
    return json -> {
      Subject.Type type =
          Subject.Type.parse(kind.in(json))
              .orElseThrow(() -> unsupported("a subject's kind", kind.in(json), kinds));
      checkGroup("a subject's apiGroup", group.in(json), type.apiGroup());
      return new Subject(type, namespace.in(json), name.in(json));
    };
  }

  private static void checkGroup(String field, String group, String expected) {
    if (!group.isEmpty() && !group.equals(expected)) {
      throw unsupported(field, group, Text.quoted(expected));
    }
  }

  private static JsonParseException unsupported(String field, String value, String expected) {
    return new JsonParseException(field + " is " + Text.quoted(value) + ". Use " + expected + ".");
  }
}
