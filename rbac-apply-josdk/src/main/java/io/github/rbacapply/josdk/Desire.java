package io.github.rbacapply.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a dependent desires for one resource.
 *
 * @param given the objects as the dependent returned them
 * @param placed those whose namespace depends on no selector, each in its namespace
 * @param selector the labels of the namespaces for the rest
 */
record Desire(Bundle given, Bundle placed, @Nullable LabelSelector selector) {
  static final Desire NOTHING = new Desire(Bundle.of(), Bundle.of(), null);

  static <P extends HasMetadata> Desire of(
      RbacDependent<P> dependent, P primary, Context<P> context) {
    Bundle given = Models.bundleOf(dependent.desired(primary, context));
    LabelSelector selector = dependent.namespaceSelector(primary).orElse(null);
    return new Desire(
        given,
        selector == null
            ? Placement.beside(primary, given)
            : Placement.inEach(Set.of(), primary, given),
        selector);
  }

  /** Returns whether the object is desired, or would be if its namespace matched. */
  boolean mayInclude(ObjectKey key) {
    return placed.find(key).isPresent()
        || (selector != null && given.find(new ObjectKey(key.kind(), "", key.name())).isPresent());
  }
}
