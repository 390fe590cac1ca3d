package io.github.rbacapply.examples.josdk;

import com.google.common.collect.Sets;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Variations of a bundle. */
final class Bundles {
  private Bundles() {}

  /** Returns a bundle for each verb in the operator's own roles, which lacks just that verb. */
  static Map<String, Bundle> withOneVerbLess(Bundle bundle) {
    var bundles = new TreeMap<String, Bundle>();
    for (Binding binding : bundle.objects(Binding.class)) {
      Role role = (Role) bundle.find(binding.roleKey()).orElseThrow();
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
          bundles.put(
              verb + " " + rule.resources() + " " + rule.resourceNames(),
              without(bundle, role.key()).plus(Bundle.of(role.withRules(rules))));
        }
      }
    }
    return bundles;
  }

  private static Bundle without(Bundle bundle, ObjectKey key) {
    return Bundle.of(bundle.objects().stream().filter(each -> !each.key().equals(key)).toList());
  }
}
