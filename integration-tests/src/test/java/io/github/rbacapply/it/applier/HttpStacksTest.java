package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What the tests on every {@link HttpStack} share: the server's own TLS, and a non-admin. */
abstract class HttpStacksTest extends ServerTest {
  final Deque<AutoCloseable> open = new ArrayDeque<>();
  Subject caller;
  String kubeconfig;
  Binding rights;

  @BeforeEach
  void grantRights() {
    assumeTrue(cluster.canRestartApiServer(), "Needs a server on loopback that issues credentials");
    Set<String> verbs = Set.of("get", "list", "watch", "create", "patch", "delete");
    Role role =
        Role.of(
            ObjectKey.clusterRole(ns),
            new Rule(verbs, MANAGE_RBAC.apiGroups(), MANAGE_RBAC.resources(), Set.of(), Set.of()));
    caller = Subject.account(ns, "caller");
    rights = Binding.of(ObjectKey.clusterRoleBinding(ns), RoleRef.clusterRole(ns), caller);
    create(Account.of(ns, "caller"), role, rights, Role.of(ObjectKey.role(ns, "r")));
    settle();
    kubeconfig = cluster.kubeconfig(cluster.asAccount(ns, "caller"));
  }

  /** Returns a kubeconfig that has the caller's token, as in a pod, and not its certificate. */
  String kubeconfigWithToken() {
    String admin = cluster.kubeconfig(cluster.admin());
    String own = admin.replaceFirst("(token\\W+)[\\w-]+", "$1" + cluster.token(ns, "caller"));
    assertThat(own).isNotEqualTo(admin);
    return own;
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }

  <T extends AutoCloseable> T closing(T resource) {
    open.push(resource);
    return resource;
  }

  Watcher watcher(HttpStack stack, String config, Scope scope) throws IOException {
    return closing(new Watcher(stack.connect(config, open::push), scope, Owner.of(ns + stack)));
  }

  Bundle grant(String name) {
    return Bundle.of(binding(ns, name, "r", "ann"));
  }
}
