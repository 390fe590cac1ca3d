package io.github.rbacapply.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ComparisonChain;
import io.github.rbacapply.text.Text;
import java.util.Optional;

/**
 * Someone to whom a binding grants its role.
 *
 * @param type user, group or account
 * @param namespace an account's namespace, empty if not given; dropped for a user or group, where
 *     the authorizer ignores it
 * @param name the name, which is case-sensitive and never a wildcard
 */
public record Subject(Type type, String namespace, String name) implements Comparable<Subject> {

  /** What a manifest calls the subject's {@code kind}. */
  public enum Type {
    /** An account in a namespace. */
    SERVICE_ACCOUNT("ServiceAccount"),
    /** A user name. */
    USER("User"),
    /** A group name. */
    GROUP("Group");

    private final String spelling;

    Type(String spelling) {
      this.spelling = spelling;
    }

    /** Returns the type that a manifest spells exactly so. */
    public static Optional<Type> parse(String spelling) {
      for (Type type : values()) {
        if (type.spelling.equals(spelling)) {
          return Optional.of(type);
        }
      }
      return Optional.empty();
    }

    /** Returns the only {@code apiGroup} that the server accepts for this type. */
    public String apiGroup() {
      return this == SERVICE_ACCOUNT ? "" : Kind.RBAC_GROUP;
    }

    /** Returns the type as a manifest spells it. */
    @Override
    public String toString() {
      return spelling;
    }
  }

  /** Creates the subject. */
  public Subject {
    requireNonNull(type, "type");
    requireNonNull(namespace, "namespace");
    requireNonNull(name, "name");
    namespace = type == Type.SERVICE_ACCOUNT ? namespace : "";
  }

  /** Returns a ServiceAccount subject. */
  public static Subject account(String namespace, String name) {
    return new Subject(Type.SERVICE_ACCOUNT, namespace, name);
  }

  /** Returns a User subject. */
  public static Subject user(String name) {
    return new Subject(Type.USER, "", name);
  }

  /** Returns a Group subject. */
  public static Subject group(String name) {
    return new Subject(Type.GROUP, "", name);
  }

  boolean lacksNamespace() {
    return type == Type.SERVICE_ACCOUNT && namespace.isEmpty();
  }

  Subject withDefaultNamespace(String fallback) {
    return lacksNamespace() ? account(fallback, name) : this;
  }

  @Override
  public int compareTo(Subject other) {
    return ComparisonChain.start()
        .compare(type, other.type)
        .compare(namespace, other.namespace)
        .compare(name, other.name)
        .result();
  }

  /** Returns text such as {@code ServiceAccount ops/agent}, with control characters escaped. */
  @Override
  public String toString() {
    return Text.printable(type + " " + (namespace.isEmpty() ? "" : namespace + "/") + name);
  }
}
