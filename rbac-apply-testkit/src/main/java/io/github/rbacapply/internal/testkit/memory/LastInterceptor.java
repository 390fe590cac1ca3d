package io.github.rbacapply.internal.testkit.memory;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import okhttp3.Call;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.internal.connection.RealCall;

/**
 * Answers in place of the network, but only once the interceptors that were added after it have
 * run. Skipping one could lose a header that says who is calling.
 */
final class LastInterceptor implements Interceptor {
  interface Responder {
    Response respond(Request request, Call call) throws IOException;
  }

  private final Responder responder;

  LastInterceptor(Responder responder) {
    this.responder = responder;
  }

  @Override
  public Response intercept(Chain chain) throws IOException {
    // OkHttp has no public way from a chain to the rest of it.
    OkHttpClient client = ((RealCall) chain.call()).getClient();
    List<Interceptor> all = client.interceptors();
    var later = new ArrayList<>(all.subList(all.indexOf(this) + 1, all.size()));
    later.addAll(client.networkInterceptors());
    if (later.isEmpty()) {
      return responder.respond(chain.request(), chain.call());
    }
    OkHttpClient.Builder rest = client.newBuilder();
    rest.interceptors().clear();
    rest.interceptors().addAll(later);
    rest.addInterceptor(end -> responder.respond(end.request(), chain.call()));
    return rest.build().newCall(chain.request()).execute();
  }
}
