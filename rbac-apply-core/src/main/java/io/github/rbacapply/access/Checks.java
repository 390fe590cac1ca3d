package io.github.rbacapply.access;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.internal.catalog.BootstrapPolicy;
import io.github.rbacapply.internal.catalog.ResourceTable;
import io.github.rbacapply.internal.catalog.Roles;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds faults that the API server accepts without a word.
 *
 * <pre>{@code
 * Manifests input = Manifests.read(Path.of("install.yaml"));
 * ResourceCatalog catalog = ResourceCatalog.builtIn().plus(input.catalog());
 * for (Finding finding : Checks.run(input.bundle().withDefaultNamespace("ops"), catalog)) {
 *   System.err.println(finding);
 * }
 * }</pre>
 *
 * <p>The bundle may still lack namespaces. A missing one is taken to match any, so fill in the
 * default first to have it checked.
 */
public final class Checks {
  private final Bundle bundle;
  private final ResourceTable scopes;
  private final List<Finding> findings = new ArrayList<>();

  /** The accounts that subjects name, in either spelling, with the first binding that does so. */
  private final Table<String, Subject, ObjectKey> boundByName = TreeBasedTable.create();

  private final Set<String> boundGroups = new HashSet<>();
  private final SetMultimap<ObjectKey, String> namespacesByName = HashMultimap.create();

  private Checks(Bundle bundle, ResourceCatalog catalog) {
    this.bundle = bundle;
    scopes = (ResourceTable) catalog;
    for (RbacObject object : bundle.objects()) {
      namespacesByName.put(nameOf(object.key()), object.key().namespace());
    }
    for (Binding binding : bundle.objects(Binding.class)) {
      for (Subject written : binding.subjects()) {
        Subject subject = Identity.canonical(written);
        if (subject.type() == Subject.Type.SERVICE_ACCOUNT) {
          boundByName.row(subject.name()).putIfAbsent(subject, binding.key());
        } else if (subject.type() == Subject.Type.GROUP) {
          boundGroups.add(subject.name());
        }
      }
    }
  }

  /**
   * Returns the findings, as {@link #run(Bundle, ResourceCatalog)} does, knowing built-in resources
   * only.
   */
  public static List<Finding> run(Bundle bundle) {
    return run(bundle, ResourceCatalog.builtIn());
  }

  /** Returns the findings, errors first. A resource that the catalogue lacks gives none. */
  public static List<Finding> run(Bundle bundle, ResourceCatalog catalog) {
    var checks = new Checks(bundle, catalog);
    checks.clusterScopedBehindRoleBindings();
    bundle.objects(Account.class).forEach(checks::accountNamespace);
    bundle.objects(Role.class).forEach(checks::clusterScopedInRole);
    bundle.objects(Binding.class).forEach(checks::absentRole);
    checks.boundByName.rowMap().values().forEach(bound -> bound.forEach(checks::absentAccount));
    for (RbacObject object : bundle.objects()) {
      checks.findings.addAll(SpellingChecks.run(object, checks.scopes));
    }
    return List.copyOf(checks.findings);
  }

  private void clusterScopedBehindRoleBindings() {
    var roles = Roles.desired(bundle.objects());
    var known = new ArrayList<RbacObject>(BootstrapPolicy.wellKnownRoles());
    known.addAll(bundle.objects());
    var authorizer = Authorizer.of(known);
    var unusable = new HashMap<ObjectKey, List<Rule>>();
    var checked = HashMultimap.<ObjectKey, Subject>create();
    for (Binding binding : bundle.objects(Binding.class)) {
      ObjectKey role = binding.roleKey();
      if (binding.key().kind() != Kind.ROLE_BINDING || role.kind() != Kind.CLUSTER_ROLE) {
        continue;
      }
      List<Rule> wanted =
          unusable.computeIfAbsent(role, key -> beyondNamespace(roles.rulesOf(key)));
      for (Subject subject : binding.subjects()) {
        if (wanted.isEmpty() || !checked.put(role, subject)) {
          continue;
        }
        List<Rule> held =
            spellings(subject)
                .flatMap(each -> authorizer.rulesOf(Identity.of(each), "").stream())
                .toList();
        List<Rule> missing = Coverage.missing(held, wanted);
        if (!missing.isEmpty()) {
          findings.add(
              Finding.of(
                  Code.CLUSTER_SCOPED_BEHIND_ROLE_BINDING,
                  binding.key(),
                  "%s names cluster-scoped %s, which a RoleBinding cannot grant and no ClusterRoleBinding in the bundle grants to %s."
                      .formatted(role, Text.quotedList(missing), subject),
                  "Grant that part with its own ClusterRole and ClusterRoleBinding, as Narrow does, or remove it."
                      + caveat(missing),
                  missing));
        }
      }
    }
  }

  /**
   * Returns the bound subjects that are this one, or may turn out to be the same once namespaces
   * are given.
   */
  private Stream<Subject> spellings(Subject subject) {
    if (subject.type() != Subject.Type.SERVICE_ACCOUNT) {
      return Stream.of(subject);
    }
    Set<Subject> namesakes = boundByName.row(subject.name()).keySet();
    return subject.namespace().isEmpty()
        ? namesakes.stream()
        : Stream.of(subject, Subject.account("", subject.name())).filter(namesakes::contains);
  }

  private void accountNamespace(Account account) {
    Map<Subject, ObjectKey> namesakes = boundByName.row(account.key().name());
    if (namesakes.isEmpty()
        || spellings(account.asSubject()).findAny().isPresent()
        || boundGroups.contains("system:serviceaccounts:" + account.key().namespace())) {
      return;
    }
    var namesake = namesakes.entrySet().iterator().next();
    note(
        Code.ACCOUNT_NAMESPACE_MISMATCH,
        account.key(),
        "nothing binds this account, while %s names %s."
            .formatted(namesake.getValue(), namesake.getKey()),
        "Give the subject the account's namespace; Move changes both together.");
  }

  private void clusterScopedInRole(Role role) {
    List<Rule> unusable =
        role.key().kind() == Kind.ROLE ? beyondNamespace(role.rules()) : List.of();
    if (!unusable.isEmpty()) {
      findings.add(
          Finding.of(
              Code.CLUSTER_SCOPED_IN_ROLE,
              role.key(),
              "%s is cluster-scoped, so it has no effect in a Role."
                  .formatted(Text.quotedList(unusable)),
              "Remove it, or grant it with a ClusterRole and a ClusterRoleBinding."
                  + caveat(unusable),
              unusable));
    }
  }

  private void absentRole(Binding binding) {
    if (!isProvided(binding.roleKey())) {
      note(
          Code.ROLE_ABSENT,
          binding.key(),
          "%s is not in the bundle, and the binding grants nothing without it."
              .formatted(binding.roleKey()),
          "Add the role, correct the reference, or make sure that the cluster has it.");
    }
  }

  private void absentAccount(Subject subject, ObjectKey binding) {
    if (!subject.name().equals("default")
        && !isProvided(ObjectKey.account(subject.namespace(), subject.name()))) {
      note(
          Code.ACCOUNT_ABSENT,
          binding,
          "%s is not in the bundle; whoever creates an account of that name gets the access."
              .formatted(subject),
          "Add the account, correct the subject, or make sure that the cluster has it.");
    }
  }

  private void note(Code code, ObjectKey key, String message, String fix) {
    findings.add(Finding.of(code, key, message, fix));
  }

  private boolean isProvided(ObjectKey key) {
    Set<String> namespaces = namespacesByName.get(nameOf(key));
    if (key.namespace().isEmpty()) {
      return !namespaces.isEmpty()
          || BootstrapPolicy.contains(
              new ObjectKey(key.kind(), BootstrapPolicy.SYSTEM_NAMESPACE, key.name()));
    }
    return namespaces.contains(key.namespace())
        || namespaces.contains("")
        || BootstrapPolicy.contains(key);
  }

  /** Whoever invents a verb may ask for it in a namespace, as admission does for {@code use}. */
  private List<Rule> beyondNamespace(Set<Rule> rules) {
    return rules.stream()
        .flatMap(rule -> scopes.beyondNamespace(withStandardVerbs(rule)).stream())
        .filter(rule -> !rule.verbs().isEmpty())
        .toList();
  }

  /** The verb "*" stands for those too, so removing all of it could end a working grant. */
  private static String caveat(List<Rule> rules) {
    return rules.stream().anyMatch(rule -> rule.verbs().contains("*"))
        ? " If \"*\" stands for bind, use or a custom verb, keep that verb: it works in a namespace."
        : "";
  }

  private static Rule withStandardVerbs(Rule rule) {
    Set<String> verbs = Sets.intersection(rule.verbs(), SpellingChecks.VERBS);
    return new Rule(
        verbs, rule.apiGroups(), rule.resources(), rule.resourceNames(), rule.nonResourceUrls());
  }

  private static ObjectKey nameOf(ObjectKey key) {
    return new ObjectKey(key.kind(), "", key.name());
  }
}
