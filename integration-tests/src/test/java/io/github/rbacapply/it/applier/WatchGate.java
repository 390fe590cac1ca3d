package io.github.rbacapply.it.applier;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Okio;

/** Holds back what watches deliver, as a connection that has died silently does. */
final class WatchGate {
  private volatile CountDownLatch open = new CountDownLatch(0);

  ApiClient wrap(ApiClient client) {
    OkHttpClient.Builder http = client.getHttpClient().newBuilder();
    http.interceptors().add(0, chain -> gated(chain.proceed(chain.request())));
    return Clients.copy(client).setHttpClient(http.build());
  }

  void freeze() {
    open = new CountDownLatch(1);
  }

  void thaw() {
    open.countDown();
  }

  private Response gated(Response response) {
    if (response.request().url().queryParameter("watch") == null) {
      return response;
    }
    var source =
        new ForwardingSource(response.body().source()) {
          @Override
          public long read(Buffer sink, long count) throws IOException {
            long read = super.read(sink, count);
            Uninterruptibles.awaitUninterruptibly(open);
            return read;
          }
        };
    return response
        .newBuilder()
        .body(ResponseBody.create(Okio.buffer(source), response.body().contentType(), -1))
        .build();
  }
}
