package io.github.rbacapply.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.model.Bundle;
import java.util.AbstractList;

/** A bundle in the guise of a list of models. */
final class BundleModels extends AbstractList<HasMetadata> {
  final Bundle bundle;

  BundleModels(Bundle bundle) {
    this.bundle = bundle;
  }

  @Override
  public HasMetadata get(int index) {
    return Fabric8Models.toModel(bundle.objects().get(index));
  }

  @Override
  public int size() {
    return bundle.objects().size();
  }
}
