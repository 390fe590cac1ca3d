package io.github.rbacapply.it.applier;

import static io.github.rbacapply.it.PlainRequests.collection;

import com.google.common.collect.Sets;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.fixtures.RandomRbac;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.MergePatch;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The laws that the pure code's property tests hold, on states that a real server stores. */
class LawsOnServerTest extends ServerTest {
  private String away;

  private List<RbacObject> everything() {
    Stream<RbacObject> clusterScoped =
        Stream.of(Kind.CLUSTER_ROLE, Kind.CLUSTER_ROLE_BINDING)
            .flatMap(
                kind ->
                    Json.objects(
                            send(
                                "GET",
                                collection(kind, "")
                                    + "?labelSelector=!kubernetes.io/bootstrapping",
                                null),
                            "items")
                        .stream()
                        .map(item -> ObjectReader.read(kind, item).object()))
            .filter(
                object ->
                    (object instanceof Binding binding
                            ? binding.roleRef().name()
                            : object.key().name())
                        .startsWith(ns + "-"));
    return Stream.concat(state(ns, away).stream(), clusterScoped).toList();
  }

  @ParameterizedTest(name = "owned: {0}")
  @ValueSource(booleans = {false, true})
  void randomWalk(boolean owned) {
    away = cluster.newNamespace();
    var world = new RandomRbac(owned ? 1 : 2, ns, away);
    RbacApplier anyone =
        as(cluster.admin()).within(Scope.of(ns, away).withClusterScoped()).concurrency(1).build();
    RbacApplier applier = owned ? anyone.ownedBy(owner) : anyone;
    var moments = new ArrayList<Set<String>>();
    recorder.afterEach(
        request -> {
          if (request.isWrite() && !request.isDryRun()) {
            moments.add(world.access(everything()));
          }
        });

    for (int step = 0; step < 15; step++) {
      List<RbacObject> previous = everything();
      for (RbacObject object : previous) {
        patch(
            object.key(),
            MergePatch.between(Stored.of(object), Laws.withForeignParts(object)).toString());
      }
      Bundle desired = world.bundle();
      moments.clear();
      moments.add(world.access(previous));
      Report report = succeeds(applier.apply(desired));

      List<RbacObject> reached = everything();
      Laws.assertReached(desired, reached);
      // With no owner, anyone may hold a role through a binding that the call does not see.
      if (owned || !Laws.warnsOfAGap(report.notes())) {
        Laws.assertNoGap(moments, report.notes());
      }
      Laws.assertNoExcess(moments, report.notes());
      Laws.assertForeignPartsKept(
          Sets.intersection(Laws.keys(desired), Laws.keys(Bundle.of(previous))), reached);
      Laws.assertNoTemporaries(reached);
      assertIdempotent(applier, world.respell(desired));
    }
    everything().forEach(object -> delete(object.key()));
  }
}
