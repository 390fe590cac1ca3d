package io.github.rbacapply.josdk;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Selector;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Converts what a dependent's overrides return. */
final class Models {
  private Models() {}

  static Bundle bundleOf(Collection<? extends HasMetadata> models) {
    return models instanceof BundleModels view ? view.bundle : Fabric8Models.toBundle(models);
  }

  /** A misspelt field would leave the selector empty, and so matching every namespace. */
  static Selector selectorOf(LabelSelector model) {
    if (!model.getAdditionalProperties().isEmpty()) {
      throw new InvalidInputException(
          "The namespace selector has the unknown fields %s. Use matchLabels and matchExpressions."
              .formatted(model.getAdditionalProperties().keySet()));
    }
    var requirements = new LinkedHashSet<Selector.Requirement>();
    List<LabelSelectorRequirement> expressions =
        requireNonNullElse(model.getMatchExpressions(), List.of());
    for (LabelSelectorRequirement each : expressions) {
      requirements.add(
          new Selector.Requirement(
              Objects.toString(each.getKey(), ""),
              Objects.toString(each.getOperator(), ""),
              Set.copyOf(requireNonNullElse(each.getValues(), List.of()))));
    }
    return new Selector(requireNonNullElse(model.getMatchLabels(), Map.of()), requirements);
  }
}
