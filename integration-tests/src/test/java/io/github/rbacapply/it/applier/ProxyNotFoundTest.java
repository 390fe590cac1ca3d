package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Scope;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real server is never taken for the CRUD mock, whose 404 with no body means "absent". */
class ProxyNotFoundTest extends ServerTest {
  /** Returns an applier behind a proxy that answers some requests with an empty 404. */
  private RbacApplier behindAProxy(Predicate<Cluster.Request> unrouted) {
    Cluster server = OfficialClient.cluster(recorder.wrap(cluster.admin()));
    return RbacApplier.on(
            request ->
                unrouted.test(request) ? Cluster.Response.of(404, "", null) : server.send(request))
        .within(Scope.of(ns))
        .attempts(1)
        .build();
  }

  @ParameterizedTest
  @ValueSource(strings = {".*", "GET .*/b", "DELETE .*"})
  void emptyNotFound_isNeverAbsent(String unrouted) {
    Binding binding = binding(ns, "b", "r", "ann");
    succeeds(admin().ownedBy(owner).apply(Bundle.of(binding)));
    RbacApplier proxied = behindAProxy(request -> request.toString().matches(unrouted));
    recorder.clear();

    Report report =
        unrouted.startsWith("GET")
            ? proxied.apply(Bundle.of(binding(ns, "b", "r", "bo")))
            : proxied.ownedBy(owner).deleteAll();

    assertThat(report.failures())
        .isNotEmpty()
        .allMatch(failure -> failure.reason() == Reason.UNAVAILABLE);
    assertThat(recorder.writes()).noneMatch(write -> write.verb().equals("create"));
    assertThat(names(ns)).containsExactly("b");
  }

  @Test
  void objectThatLooksLikeTheMocks_costsOneList_andItsDryRunStillReachesTheServer() {
    send(
        "POST",
        PlainRequests.collection(Kind.ROLE, ns),
        """
        {"metadata": {"name": "r", "generation": 1,
          "annotations": {"a": "{\\"apiVersion\\":\\"v1\\",\\"kind\\":\\"List\\""}}}""");

    succeeds(behindAProxy(request -> false).apply(Bundle.of(reader(ns, "r", "pods"))));

    assertThat(recorder.requests())
        .filteredOn(request -> request.resource().equals("roles"))
        .extracting(request -> request.verb() + (request.isDryRun() ? " dry" : ""))
        .containsExactly("get", "list", "patch dry", "patch");
  }
}
