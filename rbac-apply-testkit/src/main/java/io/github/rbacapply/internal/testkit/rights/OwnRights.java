package io.github.rbacapply.internal.testkit.rights;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Tells an operator's own rights from the rest of its manifests. */
public final class OwnRights {
  private OwnRights() {}

  /**
   * Returns the manifests with other rights in place of those of {@code account}.
   *
   * @param handedOut the names of the roles that the operator binds for others
   * @param rights makes roles and bindings of a given name
   */
  public static Bundle replace(
      Bundle shipped, Account account, Set<String> handedOut, Function<String, Bundle> rights) {
    String home = Placement.namespaceOf(account.asSubject(), shipped).orElse("");
    Predicate<Subject> own =
        subject ->
            subject.equals(account.asSubject())
                || subject.equals(Subject.account(home, account.key().name()));
    var kept = new ArrayList<RbacObject>(shipped.objects(Account.class));
    var ownRoles = new HashSet<ObjectKey>();
    var othersRoles = new HashSet<ObjectKey>();
    for (Binding binding : shipped.objects(Binding.class)) {
      List<Subject> others = binding.subjects().stream().filter(own.negate()).toList();
      boolean onlyOwn = others.isEmpty() && !binding.subjects().isEmpty();
      (onlyOwn ? ownRoles : othersRoles).add(binding.roleKey());
      if (!onlyOwn) {
        kept.add(binding.withSubjects(others));
      }
    }
    shipped.objects(Role.class).stream()
        .filter(
            role ->
                !ownRoles.contains(role.key())
                    || othersRoles.contains(role.key())
                    || handedOut.contains(role.key().name()))
        .forEach(kept::add);
    String name = account.key().name();
    boolean taken =
        kept.stream()
            .anyMatch(object -> !(object instanceof Account) && object.key().name().equals(name));
    return Bundle.of(kept).plus(rights.apply(taken ? name + "-least" : name));
  }
}
