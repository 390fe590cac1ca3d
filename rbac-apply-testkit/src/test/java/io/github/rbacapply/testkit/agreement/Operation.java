package io.github.rbacapply.testkit.agreement;

/**
 * One request, to be sent to two clusters.
 *
 * @param actor a user name, or empty for the admin
 * @param body may hold {@link #VERSION} and {@link #UID}, which stand for the target's own values
 */
record Operation(String actor, String method, String path, String query, String type, String body) {
  static final String VERSION = "@version";
  static final String UID = "@uid";

  /** As a body: the target as that cluster has it now. */
  static final String AS_STORED = "@stored";
}
