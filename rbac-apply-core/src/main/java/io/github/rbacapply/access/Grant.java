package io.github.rbacapply.access;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;

/** One way in which a request is allowed: a binding, through one of its role's rules. */
public final class Grant {
  private final Binding binding;
  private final Subject subject;
  private final Rule rule;

  Grant(Binding binding, Subject subject, Rule rule) {
    this.binding = binding;
    this.subject = subject;
    this.rule = rule;
  }

  /** Returns the binding's key. */
  public ObjectKey binding() {
    return binding.key();
  }

  /** Returns the key of the role that the binding refers to. */
  public ObjectKey role() {
    return binding.roleKey();
  }

  /** Returns the binding's subject that matched, which may be a group of the identity. */
  public Subject subject() {
    return subject;
  }

  /** Returns the rule that matched, which an aggregated role may have from one of its parts. */
  public Rule rule() {
    return rule;
  }

  @Override
  public String toString() {
    return "%s grants %s to %s, with the rule \"%s\"".formatted(binding(), role(), subject, rule);
  }
}
