package io.github.rbacapply.plan;

import io.github.rbacapply.Internal;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.ObjectKey;
import java.util.Optional;

/**
 * Who the client's credentials stand for.
 *
 * @param identity the caller, if the server has said who it is
 * @param failure why the server would not say
 */
@Internal
public record Caller(Optional<Identity> identity, Optional<Failure> failure) implements StepResult {
  static final Caller NOT_ASKED = new Caller(Optional.empty(), Optional.empty());

  public static Caller of(Identity identity) {
    return new Caller(Optional.of(identity), Optional.empty());
  }

  public static Caller unknown(Failure why) {
    return new Caller(Optional.empty(), Optional.of(why));
  }

  boolean wasAsked() {
    return identity.isPresent() || failure.isPresent();
  }

  /** Returns why an object must be left alone, given that the server would not say who calls. */
  Failure reasonToLeave(ObjectKey key) {
    Failure cause = failure.orElseThrow();
    return Failure.of(
        cause.reason(),
        key + " was left alone, since it may be the caller's own. " + cause.message());
  }
}
