package io.github.rbacapply.access;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import io.github.rbacapply.Internal;
import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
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
  private static final int ROLES_SHOWN = 10;

  private final Bundle bundle;
  private final Roles roles;
  private final RuleScopes scopes;
  private final Set<Finding> findings = new LinkedHashSet<>();

  /** The accounts that subjects name, in either spelling, with the first binding that does so. */
  private final Table<String, Subject, ObjectKey> boundByName = TreeBasedTable.create();

  private final Set<String> boundGroups = new HashSet<>();
  private final SetMultimap<ObjectKey, String> namespacesByName = HashMultimap.create();

  private Checks(Bundle bundle, ResourceCatalog catalog) {
    this.bundle = bundle;
    roles = Roles.desired(bundle.objects());
    scopes = new RuleScopes(catalog);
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
    var deadRules = new DeadRules(bundle, checks.roles, catalog);
    for (RbacObject object : bundle.objects()) {
      checks.builtInName(object);
      checks.findings.addAll(SpellingChecks.run(object, checks.scopes));
      if (object instanceof Role role) {
        checks.findings.addAll(deadRules.in(role));
      }
    }
    checks.findings.addAll(aggregationCycles(bundle.objects()));
    return checks.findings.stream().sorted(Comparator.comparing(Finding::severity)).toList();
  }

  /**
   * Returns a finding for each set of these roles, and Kubernetes' own, that aggregate each other.
   */
  @Internal
  public static List<Finding> aggregationCycles(Collection<? extends RbacObject> objects) {
    if (objects.stream().noneMatch(object -> object instanceof Role role && role.isAggregated())) {
      return List.of();
    }
    Roles roles = Roles.stored(objects);
    return roles.cycles().stream()
        .map(
            cycle ->
                Finding.of(
                    Code.AGGREGATION_CYCLE,
                    cycle.stream()
                        .filter(key -> roles.find(key).isPresent())
                        .findFirst()
                        .orElse(null),
                    "%s aggregate each other in a cycle, so each refills the next, and a rule stays granted after its part has gone."
                        .formatted(Text.firstOf(cycle, ROLES_SHOWN)),
                    "Change a selector or a label to end the cycle; the control plane then removes such rules."))
        .toList();
  }

  /** An object with Kubernetes' label is taken to be a copy of its own, which needs no change. */
  private void builtInName(RbacObject object) {
    if (BootstrapPolicy.ships(object.key())
        && !object.metadata().labels().containsKey(BootstrapPolicy.LABEL)) {
      note(
          Code.BUILT_IN_NAME,
          object.key(),
          "Kubernetes ships an object of this name, and an apply refuses to change it.",
          "Rename it, or leave it out. To add rules to view, edit or admin, label a ClusterRole rbac.authorization.k8s.io/aggregate-to-NAME: \"true\".");
    }
  }

  private void clusterScopedBehindRoleBindings() {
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
        List<Rule> missing = apartFromNamespaces(binding.key(), Coverage.missing(held, wanted));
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
    // A subject that names an account which exists means that account.
    Map<Subject, ObjectKey> namesakes =
        Maps.filterKeys(boundByName.row(account.key().name()), subject -> !exists(subject));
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
        role.key().kind() == Kind.ROLE
            ? apartFromNamespaces(role.key(), beyondNamespace(role.rules()))
            : List.of();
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

  /**
   * Warns of the rules on Namespaces, and returns the others. Those are often written beside a
   * {@code get}, which works.
   */
  private List<Rule> apartFromNamespaces(ObjectKey key, List<Rule> unusable) {
    List<Rule> others = Coverage.missing(List.of(Rule.onResource("", "namespaces", "*")), unusable);
    List<Rule> namespaces = Coverage.missing(others, unusable);
    Finding finding =
        Finding.of(
            Code.NAMESPACES_BEHIND_ROLE_BINDING,
            key,
            "%s has no effect behind a RoleBinding, which grants only calls for its own Namespace."
                .formatted(Text.quotedList(namespaces)),
            "Remove it, or grant it with a ClusterRole and a ClusterRoleBinding.",
            namespaces);
    if (!namespaces.isEmpty()) {
      findings.add(finding);
    }
    return namespaces.isEmpty() ? unusable : others;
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
    if (!exists(subject)) {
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

  private boolean exists(Subject account) {
    return account.name().equals("default")
        || isProvided(ObjectKey.account(account.namespace(), account.name()));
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
