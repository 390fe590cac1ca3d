package io.github.rbacapply.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A ServiceAccount.
 *
 * @param key its identity
 * @param metadata its metadata
 * @param automountToken {@code automountServiceAccountToken}; null in a desired account leaves it
 *     as found
 * @param secrets the names of its secrets
 * @param imagePullSecrets the names of its pull secrets
 */
public record Account(
    ObjectKey key,
    Metadata metadata,
    @Nullable Boolean automountToken,
    Set<String> secrets,
    Set<String> imagePullSecrets)
    implements RbacObject {
  /** Creates the account. Secrets keep the order given, which plays no part in equality. */
  public Account {
    checkArgument(key.kind() == Kind.SERVICE_ACCOUNT, "%s is not the key of an account", key);
    requireNonNull(metadata, "metadata");
    secrets = ImmutableSet.copyOf(secrets);
    imagePullSecrets = ImmutableSet.copyOf(imagePullSecrets);
  }

  /** Returns an account with nothing but its name. */
  public static Account of(String namespace, String name) {
    return new Account(ObjectKey.account(namespace, name), Metadata.NONE, null, Set.of(), Set.of());
  }

  /** Returns the subject that names this account. */
  public Subject asSubject() {
    return Subject.account(key.namespace(), key.name());
  }

  /** Returns this account with {@code automountServiceAccountToken} set. */
  public Account withAutomountToken(boolean automount) {
    return new Account(key, metadata, automount, secrets, imagePullSecrets);
  }

  /** Returns this account with other pull secrets. */
  public Account withImagePullSecrets(Collection<String> names) {
    return new Account(key, metadata, automountToken, secrets, ImmutableSet.copyOf(names));
  }

  @Override
  public Account withKey(ObjectKey key) {
    return new Account(key, metadata, automountToken, secrets, imagePullSecrets);
  }

  @Override
  public Account withMetadata(Metadata metadata) {
    return new Account(key, metadata, automountToken, secrets, imagePullSecrets);
  }

  // Written out for speed, as in ObjectKey.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Account that
        && key.equals(that.key)
        && metadata.equals(that.metadata)
        && Objects.equals(automountToken, that.automountToken)
        && secrets.equals(that.secrets)
        && imagePullSecrets.equals(that.imagePullSecrets);
  }

  @Override
  public int hashCode() {
    return Objects.hash(key, metadata, automountToken, secrets, imagePullSecrets);
  }
}
