package io.github.rbacapply.internal.rules;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.internal.text.Syntax;
import io.github.rbacapply.internal.text.Violations;
import io.github.rbacapply.internal.text.Violations.Violation;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import java.util.List;

/** The model's checks, for the other packages. */
public final class Validation {
  public static final int ANNOTATION_LIMIT = Syntax.ANNOTATION_LIMIT;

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

  public static boolean annotationsFit(Metadata metadata) {
    return Syntax.annotationsFit(metadata.annotations());
  }
}
