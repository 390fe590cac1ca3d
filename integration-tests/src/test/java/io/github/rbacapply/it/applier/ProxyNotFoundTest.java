package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.ApiRequest;
import io.kubernetes.client.openapi.ApiClient;
import java.util.function.Predicate;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real server is never taken for the CRUD mock, whose 404 with no body means "absent". */
class ProxyNotFoundTest extends ServerTest {
  /** Returns an applier behind a proxy that answers some requests with an empty 404. */
  private RbacApplier behindAProxy(Predicate<String> unrouted) {
    ApiClient proxied =
        Clients.intercept(
            recorder.wrap(cluster.admin()),
            chain -> {
              Request request = chain.request();
              return unrouted.test(request.method() + " " + request.url().encodedPath())
                  ? new Response.Builder()
                      .request(request)
                      .protocol(Protocol.HTTP_1_1)
                      .code(404)
                      .message("Not Found")
                      .body(ResponseBody.create("", null))
                      .build()
                  : chain.proceed(request);
            });
    return RbacApplier.on(Fabric8Client.cluster(Transport.fabric8(cluster, proxied)))
        .within(Scope.of(ns))
        .attempts(1)
        .build();
  }

  @ParameterizedTest
  @ValueSource(strings = {".*", "GET .*/b", "DELETE .*"})
  void emptyNotFound_isNeverAbsent(String unrouted) {
    Binding binding = binding(ns, "b", "r", "ann");
    succeeds(admin().ownedBy(owner).apply(Bundle.of(binding)));
    RbacApplier proxied = behindAProxy(request -> request.matches(unrouted));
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
  void labelNamedGeneration_costsNoList() {
    Role role = reader(ns, "r", "pods").withMetadata(Metadata.NONE.withLabel("generation", "1"));
    create(role);
    succeeds(behindAProxy(request -> false).apply(Bundle.of(role)));
    assertThat(recorder.requests())
        .filteredOn(request -> request.resource().equals("roles"))
        .extracting(ApiRequest::verb)
        .containsExactly("get");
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
