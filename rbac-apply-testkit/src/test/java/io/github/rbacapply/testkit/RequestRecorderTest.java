package io.github.rbacapply.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.Replies;
import io.kubernetes.client.openapi.ApiClient;
import java.util.ArrayList;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@InMemoryCluster
class RequestRecorderTest {
  private final RequestRecorder recorder = new RequestRecorder();
  private final Api api;

  RequestRecorderTest(TestCluster cluster) {
    cluster.createNamespace("ops");
    api = new Api(cluster, recorder.wrap(cluster.admin()));
  }

  @ParameterizedTest(name = "{3}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      POST   | /api/v1/namespaces/ops/serviceaccounts?dryRun=All   | {metadata: {name: a}} | create serviceaccounts ops/a (dry run) -> 201 | true
      GET    | /api/v1/namespaces/ops/serviceaccounts/a%3Ab        |    | get serviceaccounts ops/a:b -> 404           | false
      GET    | /api/v1/serviceaccounts?labelSelector=a%3Db         |    | list serviceaccounts a=b -> 200              | false
      GET    | /api/v1/serviceaccounts?watch=false                 |    | list serviceaccounts -> 200                  | false
      GET    | /api/v1/namespaces/ops                              |    | get namespaces ops/ops -> 200                | false
      GET    | /apis                                               |    | get /apis -> 200                             | false
      DELETE | /api/v1/namespaces/ops/serviceaccounts              |    | deletecollection serviceaccounts ops -> 200  | true
      DELETE | /api/v1/namespaces/ops/serviceaccounts/a?dryRun=All | {} | delete serviceaccounts ops/a -> 404          | true
      DELETE | /api/v1/namespaces/ops/serviceaccounts/a | {dryRun: [All]} | delete serviceaccounts ops/a (dry run) -> 404 | true
      POST   | /api/v1/namespaces/ops/serviceaccounts/a/token      | {} | create serviceaccounts ops/a/token -> 404    | true
      POST   | /apis/authentication.k8s.io/v1/selfsubjectreviews   | {} | create selfsubjectreviews -> 201             | false
      POST   | /apis/authorization.k8s.io/v1/subjectaccessreviews  | {} | create subjectaccessreviews -> 422           | false
      """)
  void request_isReadAsTheServerReadsIt(
      String method, String path, String body, String expected, boolean write) {
    var answer = api.send(method, path, "application/json", body);

    assertThat(recorder.requests())
        .singleElement()
        .hasToString(expected)
        .returns(method, ApiRequest::method)
        .returns((long) answer.body().toString().length(), RecordedRequest::responseBytes);
    assertThat(recorder.writes()).hasSize(write ? 1 : 0);
  }

  @Test
  void wrap_keepsCredentialsHeadersAndPrefix_andLeavesTheOriginal() {
    var sent = new ArrayList<String>();
    OkHttpClient http =
        new OkHttpClient.Builder()
            .addInterceptor(
                chain -> {
                  sent.add(
                      chain.request().header("Authorization")
                          + " "
                          + chain.request().header("X-Team")
                          + " "
                          + chain.request().url());
                  return Replies.json(chain.request(), 200, JsonTree.of());
                })
            .build();
    var original =
        new ApiClient(http)
            .setBasePath("http://stub.invalid/k8s/c1")
            .addDefaultHeader("X-Team", "blue");
    original.setApiKey("Bearer secret");

    Clients.send(recorder.wrap(original), "GET", "/api/v1/namespaces/ops/pods/p", null);
    Clients.send(original, "GET", "/api/v1/namespaces/ops/pods/p", null);

    assertThat(sent)
        .hasSize(2)
        .containsOnly("Bearer secret blue http://stub.invalid/k8s/c1/api/v1/namespaces/ops/pods/p");
    assertThat(recorder.requests()).singleElement().hasToString("get pods ops/p -> 200");
    assertThat(original.getHttpClient()).isSameAs(http);
  }

  @Test
  void hook_seesTheClusterAfterEachRequest(TestCluster cluster) {
    var admin = Api.admin(cluster);
    var counts = new ArrayList<Integer>();
    recorder.afterEach(request -> counts.add(admin.get(admin.roles()).names().size()));

    api.post(api.roles(), "{metadata: {name: r}}").is(201);
    api.delete(api.roles() + "/r").is(200);

    assertThat(counts).containsExactly(1, 0);
  }

  @Test
  void hookFailure_reachesTheCallerAndIsKeptUntilCleared() {
    recorder.afterEach(request -> assertThat(request.status()).as("invariant").isEqualTo(404));

    assertThatThrownBy(() -> api.get("/version")).isInstanceOf(AssertionError.class);
    assertThatThrownBy(recorder::writes)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("invariant");
    recorder.clear();
    assertThat(recorder.requests()).isEmpty();
  }
}
