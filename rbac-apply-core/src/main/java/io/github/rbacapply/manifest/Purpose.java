package io.github.rbacapply.manifest;

/** What an input describes. */
enum Purpose {
  /** What someone wants, which must be valid and say what it seems to say. */
  DESIRED,
  /** What a server holds, which is taken as it is. */
  ACTUAL
}
