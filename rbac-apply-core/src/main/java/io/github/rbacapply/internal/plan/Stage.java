package io.github.rbacapply.internal.plan;

/** How far one object is carried. Each stage includes those before it. */
enum Stage {
  /** Add what is missing and remove nothing. */
  GRANT,
  /** Make the object as desired and remove its bridges. */
  FINISH,
  /** Remove the keeper, and with it whatever rights the caller had only from the old role. */
  TIDY
}
