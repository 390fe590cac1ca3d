package io.github.rbacapply.internal.rules;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.internal.text.Violations;
import io.github.rbacapply.internal.text.Violations.Violation;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import java.util.List;
import java.util.Set;

/** The model's checks, for the other packages. */
public final class Validation {
  private Validation() {}

  /** Returns why no bundle can hold {@code object}; nothing if one can. */
  public static List<Violation> violations(RbacObject object) {
    try {
      var unused = Bundle.of(object);
      return List.of();
    } catch (InvalidInputException e) {
      return ((Violations) requireNonNull(e.getCause())).all();
    }
  }

  /** Returns {@code namespace}, or throws {@link InvalidInputException} if none has such a name. */
  public static String requireNamespace(String namespace) {
    var unused = Scope.of(namespace);
    return namespace;
  }

  /** Throws {@link InvalidInputException} unless the server would accept {@code selector}. */
  public static void requireValid(Selector selector) {
    requireValid(new Role(ObjectKey.clusterRole("any"), Metadata.NONE, Set.of(), Set.of(selector)));
  }

  /** Throws for what is wrong with a part of {@code holder}, which itself is not named. */
  public static void requireValid(Role holder) {
    List<String> problems = violations(holder).stream().map(Violation::problem).toList();
    if (!problems.isEmpty()) {
      throw new InvalidInputException(problems);
    }
  }
}
