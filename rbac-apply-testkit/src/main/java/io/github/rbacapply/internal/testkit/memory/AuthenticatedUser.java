package io.github.rbacapply.internal.testkit.memory;

import java.util.List;

/** A user name and all its groups. */
record AuthenticatedUser(String name, List<String> groups) {
  static final String MASTERS = "system:masters";
  static final String AUTHENTICATED = "system:authenticated";

  static String accountName(String namespace, String name) {
    return "system:serviceaccount:" + namespace + ":" + name;
  }

  boolean isSuperuser() {
    return groups.contains(MASTERS);
  }
}
