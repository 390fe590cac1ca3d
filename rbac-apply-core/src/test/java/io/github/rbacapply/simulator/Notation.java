package io.github.rbacapply.simulator;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The words by which a script names objects. All are in one namespace.
 *
 * <pre>
 * +sa                  an account, as an object or a subject
 * r1=pods,secrets      a Role; its name starts with r
 * app>view:ann,%devs   a binding, its role and its subjects; "wide" is a ClusterRoleBinding
 * app~bridge           a temporary binding of app; also ~bridge2 and ~keeper
 * </pre>
 */
final class Notation {
  static final String NAMESPACE = "t";
  static final Scope SCOPE = Scope.of(NAMESPACE).withClusterScoped();
  static final String DESIRED_LABEL = "team";
  static final List<String> TEMPORARY_NAMES = List.of("bridge", "bridge2", "keeper");
  private static final List<String> BINDING_NAMES = List.of("app", "extra", "wide", "ghost");
  private static final Map<ObjectKey, String> TEMPORARIES = new HashMap<>();
  private static final Map<String, ObjectKey> TEMPORARY_KEYS = new HashMap<>();

  static {
    for (String binding : BINDING_NAMES) {
      List<ObjectKey> keys = TemporaryBinding.keys(key(binding));
      for (int i = 0; i < keys.size(); i++) {
        TEMPORARIES.put(keys.get(i), binding + "~" + TEMPORARY_NAMES.get(i));
      }
    }
    TEMPORARIES.forEach((key, name) -> TEMPORARY_KEYS.put(name, key));
  }

  private Notation() {}

  static List<String> words(String line) {
    return Splitter.on(' ').omitEmptyStrings().splitToList(line);
  }

  static ObjectKey key(String name) {
    if (name.contains("~")) {
      return TEMPORARY_KEYS.get(name);
    } else if (name.startsWith("+")) {
      return ObjectKey.account(NAMESPACE, name.substring(1));
    } else if (name.startsWith("r")) {
      return ObjectKey.role(NAMESPACE, name);
    }
    return name.equals("wide")
        ? ObjectKey.clusterRoleBinding(name)
        : ObjectKey.roleBinding(NAMESPACE, name);
  }

  static String name(ObjectKey key) {
    return TEMPORARIES.getOrDefault(
        key, (key.kind() == Kind.SERVICE_ACCOUNT ? "+" : "") + key.name());
  }

  /** Returns the binding that a temporary name belongs to, or else {@code key} itself. */
  static ObjectKey target(ObjectKey key) {
    String name = TEMPORARIES.get(key);
    return name == null ? key : key(name.substring(0, name.indexOf('~')));
  }

  static boolean isTemporary(ObjectKey key) {
    return TEMPORARIES.containsKey(key);
  }

  static RbacObject object(String word) {
    List<String> parts = Splitter.onPattern("[=>:,]").omitEmptyStrings().splitToList(word);
    ObjectKey key = key(parts.get(0));
    if (key.kind().isBinding()) {
      String role = parts.get(1);
      return Binding.of(key, role.startsWith("r") ? RoleRef.role(role) : RoleRef.clusterRole(role))
          .withSubjects(parts.stream().skip(2).map(Notation::subject).toList());
    }
    return key.kind().isRole()
        ? Role.of(key).withRules(parts.stream().skip(1).map(Notation::rule).toList())
        : Account.of(NAMESPACE, key.name());
  }

  static Rule rule(String resource) {
    return Rule.onResource("", resource, "get");
  }

  static Subject subject(String word) {
    if (word.startsWith("+")) {
      return Subject.account(NAMESPACE, word.substring(1));
    }
    return word.startsWith("%") ? Subject.group(word.substring(1)) : Subject.user(word);
  }

  static String describe(RbacObject object) {
    String name = name(object.key());
    if (object instanceof Binding binding) {
      return name
          + ">"
          + binding.roleRef().name()
          + ":"
          + binding.subjects().stream().map(Subject::name).collect(joining(","));
    }
    return object instanceof Role role
        ? name
            + "="
            + role.rules().stream().flatMap(rule -> rule.resources().stream()).collect(joining(","))
        : name;
  }
}
