package io.github.rbacapply.internal.testkit.rights;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.memory.BuiltIns;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Works out, with no cluster, whether some rights let their holder create a bundle. */
public final class Granting {
  private static final String HOME = "the-operators-namespace";
  private static final String WATCHED = "a-watched-namespace";

  private Granting() {}

  /**
   * Returns a paragraph for each right that {@code who} lacks. Roles and bindings of {@code
   * shipped} that name no namespace are taken to be in each namespace of {@code desired}.
   */
  public static List<String> missing(Bundle shipped, Subject who, Bundle desired) {
    Bundle objects = desired.withDefaultNamespace(WATCHED);
    List<RbacObject> given = BuiltIns.rbac();
    List<RbacObject> roles =
        ImmutableList.copyOf(Iterables.concat(given, shipped.objects(), objects.objects()));
    Function<ObjectKey, Optional<RbacObject>> stored =
        key -> Rules.ofRole(key, roles).map(rules -> Role.of(key).withRules(rules));
    var demands = new ArrayList<Demand>();
    for (RbacObject object : objects.objects()) {
      ObjectKey key = object.key();
      Stream.concat(
              Stream.of(Need.of(Need.on("create", key))),
              Need.againstEscalation(object, key.name(), stored).stream())
          .forEach(need -> demands.add(new Demand("create " + key, need)));
    }
    String home = Placement.namespaceOf(who, shipped).orElse(HOME);
    List<String> watched =
        objects.objects().stream()
            .map(object -> object.key().namespace())
            .filter(namespace -> !namespace.isEmpty())
            .distinct()
            .toList();
    Identity holder =
        Identity.of(
            who.type() == Subject.Type.SERVICE_ACCOUNT ? Subject.account(home, who.name()) : who);
    var placement = new Placement(Map.of(), home, watched, namespace -> false);
    return MissingRights.of(
        List.of(new Recording(holder, demands, Optional.of(placement), given, Bundle.of())),
        shipped);
  }
}
