package io.github.rbacapply.examples;

import com.google.common.collect.Sets;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Variations of a bundle. */
final class Bundles {
  private Bundles() {}

  /** Returns a bundle for each verb of each rule, which lacks just that verb. */
  static List<Bundle> withOneVerbLess(Bundle bundle) {
    var bundles = new ArrayList<Bundle>();
    for (Role role : bundle.objects(Role.class)) {
      for (Rule rule : role.rules()) {
        for (String verb : rule.verbs()) {
          var rules = new ArrayList<>(Sets.difference(role.rules(), Set.of(rule)));
          if (rule.verbs().size() > 1) {
            rules.add(
                new Rule(
                    Sets.difference(rule.verbs(), Set.of(verb)),
                    rule.apiGroups(),
                    rule.resources(),
                    rule.resourceNames(),
                    rule.nonResourceUrls()));
          }
          bundles.add(without(bundle, role.key()).plus(Bundle.of(role.withRules(rules))));
        }
      }
    }
    return bundles;
  }

  static Bundle without(Bundle bundle, ObjectKey key) {
    return Bundle.of(bundle.objects().stream().filter(each -> !each.key().equals(key)).toList());
  }
}
