package io.github.rbacapply.internal.testkit.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.testkit.Api;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.FaultInjector;
import io.github.rbacapply.testkit.InMemoryCluster;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;
import java.io.UncheckedIOException;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.junit.jupiter.api.Test;

@InMemoryCluster
class LoopbackProxyTest {
  private static ApiClient clientOf(String url) {
    return new ApiClient(new OkHttpClient.Builder().retryOnConnectionFailure(false).build())
        .setBasePath(url);
  }

  @Test
  void withoutTheSecret_nothingIsForwarded(TestCluster cluster) {
    var recorder = new RequestRecorder();
    try (var proxy = LoopbackProxy.start(recorder.wrap(cluster.admin()))) {
      new Api(cluster, clientOf("http://127.0.0.1:" + HttpUrl.get(proxy.url()).port()))
          .get("/version")
          .is(401);
      assertThat(recorder.requests()).isEmpty();
    }
  }

  @Test
  void stop_dropsThisAndEveryLaterConnection(TestCluster cluster) {
    var faults = new FaultInjector();
    faults.onRequest(1).inject(Fault.stopAfter());
    try (var proxy = LoopbackProxy.start(faults.wrap(cluster.admin()))) {
      var api = new Api(cluster, clientOf(proxy.url()));
      assertThatThrownBy(() -> api.post(api.roles(), "{metadata: {name: r}}"))
          .isInstanceOf(UncheckedIOException.class);
      assertThatThrownBy(() -> api.get(api.roles())).isInstanceOf(UncheckedIOException.class);
      assertThat(Api.admin(cluster).get(api.roles()).names()).containsExactly("r");
    }
  }

  @Test
  void watchOverHttp_streamsUntilTheProxyCloses(TestCluster cluster) throws Exception {
    var proxy = LoopbackProxy.start(cluster.admin());
    var api = new Api(cluster, clientOf(proxy.url()));
    var request = Clients.request(api.client(), api.roles() + "?watch=1").build();
    try (Response watch = api.client().getHttpClient().newCall(request).execute()) {
      api.post(api.roles(), "{metadata: {name: r}}").is(201);
      assertThat(watch.body().source().readUtf8LineStrict()).contains("ADDED");
      proxy.close();
      assertThatThrownBy(() -> watch.body().source().readUtf8LineStrict())
          .isInstanceOf(java.io.EOFException.class);
    }
  }
}
