package io.github.rbacapply.internal.plan;

import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.merge.Failure;
import java.util.Optional;

/**
 * How the work on one object ended.
 *
 * @param change the change that was made or, after a failure, meant
 * @param failure why the object is not as desired
 */
public record ObjectOutcome(ObjectChange change, Optional<Failure> failure) {}
