package io.github.rbacapply.rewrite;

import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import io.github.rbacapply.access.BootstrapPolicy;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One run of a {@link Move} over a bundle. */
final class Mover {
  private static final String GROUP_PREFIX = "system:serviceaccounts:";

  private final Bundle bundle;
  private final Map<String, String> targets;
  private final Set<ObjectKey> pinned;
  private final Set<Subject> pinnedSubjects;
  private final Set<String> namespacesMet = new HashSet<>();
  private final Map<ObjectKey, RbacObject> landed = new TreeMap<>();
  private final Map<ObjectKey, ObjectKey> origins = new HashMap<>();
  private final List<Finding> findings = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  Mover(
      Bundle bundle,
      Map<String, String> targets,
      Set<ObjectKey> pinnedObjects,
      Set<Subject> pinnedSubjects) {
    this.bundle = bundle;
    this.targets = targets;
    this.pinned = new TreeSet<>(pinnedObjects);
    this.pinnedSubjects = pinnedSubjects;
    pinnedSubjects.forEach(subject -> accountOf(subject).ifPresent(pinned::add));
  }

  Rewritten run() {
    checkPins();
    var rolesLeftInUse = new HashSet<ObjectKey>();
    var rolesMovedInUse = new HashSet<ObjectKey>();
    for (Binding binding : bundle.objects(Binding.class)) {
      boolean moves = moveBinding(binding);
      (moves ? rolesMovedInUse : rolesLeftInUse).add(binding.roleKey());
    }
    for (Role role : bundle.objects(Role.class)) {
      boolean neededHere = role.key().kind() == Kind.ROLE && rolesLeftInUse.contains(role.key());
      if (neededHere) {
        land(role, destination(role.key().namespace(), true), role.key());
      }
      if (!neededHere || rolesMovedInUse.contains(role.key())) {
        moveRole(role);
      }
      noteBootstrapped(role.key());
    }
    bundle.objects(Account.class).forEach(this::moveAccount);
    refuseMergedAccess();
    for (String from : Sets.filter(targets.keySet(), this::leaves)) {
      if (!namespacesMet.contains(from)) {
        String message = "nothing in the bundle belongs to namespace " + from + ".";
        note(Code.NOTHING_TO_MOVE, null, message, "Check the name that the move starts from.");
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidInputException(problems);
    }
    return new Rewritten(Bundle.of(landed.values()), findings);
  }

  /** A misspelled pin would silently move what was meant to stay. */
  private void checkPins() {
    var keys = new HashSet<ObjectKey>();
    var subjects = new HashSet<Subject>();
    bundle.objects().forEach(object -> keys.add(object.key()));
    for (Binding binding : bundle.objects(Binding.class)) {
      keys.add(binding.roleKey());
      subjects.addAll(binding.subjects());
    }
    subjects.forEach(subject -> accountOf(subject).ifPresent(keys::add));
    var unmatched = new ArrayList<Object>(Sets.difference(pinned, keys));
    unmatched.addAll(
        Sets.filter(pinnedSubjects, pin -> accountOf(pin).isEmpty() && !subjects.contains(pin)));
    for (Object pin : unmatched) {
      problems.add(
          pin
              + " is pinned, but the bundle does not mention it. Give it as it is before the move, or drop the pin.");
    }
  }

  /** Returns whether the binding left its namespace. */
  private boolean moveBinding(Binding binding) {
    ObjectKey key = binding.key();
    boolean toRole = binding.roleRef().kind() == Kind.ROLE;
    String namespace =
        destination(key.namespace(), stays(key) || (toRole && stays(binding.roleKey())));
    boolean moves = !namespace.equals(key.namespace());
    if (moves && toRole && bundle.find(binding.roleKey()).isEmpty()) {
      problems.add(
          "%s cannot move to %s: its %s is not in the bundle, so there it would grant nothing, or another Role. Add the Role, or pin the binding."
              .formatted(key, namespace, binding.roleKey()));
    }
    var subjects = new ArrayList<Subject>();
    for (Subject subject : binding.subjects()) {
      if (subject.type() == Subject.Type.GROUP && subject.name().startsWith(GROUP_PREFIX)) {
        subjects.addAll(moveGroup(subject, key));
      } else {
        subjects.add(moveSubject(subject, key));
      }
    }
    land(binding.withSubjects(subjects), namespace, key);
    return moves;
  }

  private Subject moveSubject(Subject subject, ObjectKey binding) {
    ObjectKey account = accountOf(subject).orElse(null);
    if (account == null) {
      return subject;
    }
    String namespace = destination(account.namespace(), stays(account));
    if (namespace.equals(account.namespace())) {
      return subject;
    }
    if (bundle.find(account).isEmpty()) {
      note(
          Code.MOVED_UNDEFINED,
          binding,
          "subject %s moved to %s, but the bundle does not define that account."
              .formatted(subject, namespace),
          "If the account is not part of this install, pin the subject.");
    }
    return subject.type() == Subject.Type.USER
        ? Subject.user(Identity.ofAccount(namespace, account.name()).user())
        : Subject.account(namespace, account.name());
  }

  /** Returns the group, and by name the bundle's accounts that the move takes out of it. */
  private List<Subject> moveGroup(Subject group, ObjectKey binding) {
    String from = group.name().substring(GROUP_PREFIX.length());
    if (destination(from, pinnedSubjects.contains(group)).equals(from)) {
      return List.of(group);
    }
    String to = destination(from, from.equals(BootstrapPolicy.SYSTEM_NAMESPACE));
    var subjects = new ArrayList<>(List.of(Subject.group(GROUP_PREFIX + to)));
    for (Account account : bundle.objects(Account.class)) {
      ObjectKey key = account.key();
      if (key.namespace().equals(from) && !destination(from, stays(key)).equals(to)) {
        subjects.add(moveSubject(account.asSubject(), binding));
      }
    }
    if (!to.equals(from)) {
      note(
          Code.MOVED_UNDEFINED,
          binding,
          "%s moved, so every account in %s gets the role, whether or not the bundle defines it."
              .formatted(group, to),
          "If that is too many, name the accounts instead, or pin the subject.");
    } else if (subjects.size() == 1) {
      note(
          Code.NOT_MOVED,
          binding,
          "%s holds Kubernetes' own accounts and stayed, and the bundle defines none that left it."
              .formatted(group),
          "If accounts in the new namespace need this role, name them as subjects.");
    }
    return subjects;
  }

  private void moveRole(Role role) {
    ObjectKey key = role.key();
    String namespace = destination(key.namespace(), stays(key));
    // A Role that stays can reach only the Namespace that it is in, which has not changed.
    boolean follows =
        key.kind() == Kind.CLUSTER_ROLE ? !stays(key) : !namespace.equals(key.namespace());
    Role moved =
        follows
            ? Relocation.renameNamespaces(role, name -> targets.getOrDefault(name, name))
            : role;
    if (!moved.equals(role)) {
      role.rules().forEach(rule -> namespacesMet.addAll(rule.resourceNames()));
    }
    if (follows) {
      moved = moved.withRules(moved.rules().stream().map(this::moveIdentities).toList());
    }
    land(moved, namespace, key);
  }

  private void moveAccount(Account account) {
    ObjectKey key = account.key();
    String namespace = destination(key.namespace(), stays(key));
    Set<String> secrets = Sets.union(account.secrets(), account.imagePullSecrets());
    if (!namespace.equals(key.namespace()) && !secrets.isEmpty()) {
      note(
          Code.MOVED_UNDEFINED,
          key,
          "it moved to %s, but its secrets %s did not.".formatted(namespace, secrets),
          "Make sure that they exist there.");
    }
    noteBootstrapped(key);
    land(account, namespace, key);
  }

  private void noteBootstrapped(ObjectKey key) {
    if (BootstrapPolicy.contains(key) && !pinned.contains(key) && leaves(key.namespace())) {
      note(
          Code.NOT_MOVED,
          key,
          "Kubernetes itself uses this name, so it stayed.",
          "Rename it if it is your own, or pin it.");
    }
  }

  /** Whoever may impersonate an account or its group still may after the move. */
  private Rule moveIdentities(Rule rule) {
    List<String> names = rule.resourceNames().stream().map(this::moveIdentity).toList();
    return Collections.disjoint(rule.resources(), Set.of("users", "groups", "*"))
        ? rule
        : new Rule(
            rule.verbs(),
            rule.apiGroups(),
            rule.resources(),
            Set.copyOf(names),
            rule.nonResourceUrls());
  }

  private String moveIdentity(String name) {
    if (name.startsWith(GROUP_PREFIX)) {
      String from = name.substring(GROUP_PREFIX.length());
      boolean stays =
          from.equals(BootstrapPolicy.SYSTEM_NAMESPACE)
              || pinnedSubjects.contains(Subject.group(name));
      return GROUP_PREFIX + destination(from, stays);
    }
    return accountOf(Subject.user(name))
        .map(this::landingOf)
        .map(account -> Identity.ofAccount(account.namespace(), account.name()).user())
        .orElse(name);
  }

  /** Accounts that become one would each get the access of the others. */
  private void refuseMergedAccess() {
    Table<ObjectKey, ObjectKey, Set<ObjectKey>> grants = TreeBasedTable.create();
    for (Account account : bundle.objects(Account.class)) {
      grants.put(landingOf(account.key()), account.key(), new HashSet<>());
    }
    for (Binding binding : bundle.objects(Binding.class)) {
      for (Subject subject : binding.subjects()) {
        // An account that only a subject names may be another spelling of the one that it joins.
        accountOf(subject)
            .map(account -> grants.get(landingOf(account), account))
            .ifPresent(bindings -> bindings.add(binding.key()));
      }
    }
    grants
        .rowMap()
        .forEach(
            (account, merged) -> {
              if (Set.copyOf(merged.values()).size() > 1) {
                problems.add(
                    "%s would all become %s, and so get each other's access. Rename or pin one."
                        .formatted(merged.keySet(), account));
              }
            });
  }

  private ObjectKey landingOf(ObjectKey account) {
    return ObjectKey.account(destination(account.namespace(), stays(account)), account.name());
  }

  private void land(RbacObject object, String namespace, ObjectKey origin) {
    RbacObject placed = Relocation.place(object, namespace, findings);
    ObjectKey key = placed.key();
    if (!key.equals(origin) && BootstrapPolicy.contains(key)) {
      problems.add(
          "%s would become %s, a name that Kubernetes itself uses. Rename or pin it."
              .formatted(origin, key));
    }
    RbacObject earlier = landed.putIfAbsent(key, placed);
    ObjectKey earlierOrigin = origins.putIfAbsent(key, origin);
    if (earlier != null && !earlier.equals(placed)) {
      problems.add(
          "%s and %s differ, and would both become %s. Rename or pin one."
              .formatted(earlierOrigin, origin, key));
    }
  }

  private void note(Code code, @Nullable ObjectKey key, String message, String fix) {
    findings.add(Finding.of(code, key, message, fix));
  }

  private boolean stays(ObjectKey key) {
    return pinned.contains(key) || BootstrapPolicy.contains(key);
  }

  private boolean leaves(String namespace) {
    return !targets.getOrDefault(namespace, namespace).equals(namespace);
  }

  private String destination(String namespace, boolean stays) {
    namespacesMet.add(namespace);
    return stays ? namespace : targets.getOrDefault(namespace, namespace);
  }

  private static Optional<ObjectKey> accountOf(Subject subject) {
    Subject named =
        subject.type() == Subject.Type.USER ? Identity.ofUser(subject.name()).asSubject() : subject;
    return named.type() == Subject.Type.SERVICE_ACCOUNT
        ? Optional.of(ObjectKey.account(named.namespace(), named.name()))
        : Optional.empty();
  }
}
