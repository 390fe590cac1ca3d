package io.github.rbacapply.internal.testkit.memory;

import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.LeanClient;
import io.github.rbacapply.internal.testkit.http.Replies;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import io.github.rbacapply.internal.testkit.server.Server;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Okio;

/** Serves requests one at a time, in place of the network. It opens no socket. */
public final class MemoryServer implements Server {
  static final String URL = "http://in-memory.invalid";
  private static final int BODY_BYTES = 3_145_728;

  private final Store store = new Store();
  private final RbacAuthorizer authorizer = new RbacAuthorizer(store);
  private final Authenticator authenticator = new Authenticator(store, authorizer);
  private final Writes writes = new Writes(store, authorizer);
  private final Deletes deletes = new Deletes(store);
  private final ControlLoops controllers = new ControlLoops(store, deletes);
  private final AtomicInteger restarts = new AtomicInteger();
  private final ApiClient anonymous;
  private final ApiClient admin;
  private volatile boolean closed;

  /** Creates a cluster that holds only what is built in. */
  public MemoryServer() {
    BuiltIns.install(store);
    controllers.afterWrite(ResourceType.CLUSTER_ROLE);
    // Without TLS among its connection specs, OkHttp does not load the trust store.
    OkHttpClient http =
        new OkHttpClient.Builder()
            .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
            .readTimeout(Duration.ZERO)
            .proxy(Proxy.NO_PROXY)
            .dns(host -> List.of(InetAddress.getLoopbackAddress()))
            .socketFactory(new MemorySocket.Factory(this::serve))
            .build();
    anonymous = new LeanClient(http).setBasePath(URL);
    admin = Clients.withToken(anonymous, Authenticator.ADMIN_TOKEN);
  }

  @Override
  public ApiClient admin() {
    return admin;
  }

  @Override
  public ApiClient anonymous() {
    return anonymous;
  }

  @Override
  public Runnable startControllers(List<String> names) {
    synchronized (store) {
      controllers.start(names);
    }
    // They end with the server, which no other test shares.
    return () -> {};
  }

  @Override
  public boolean canRestart() {
    return true;
  }

  @Override
  public void restart() {
    restarts.incrementAndGet();
  }

  @Override
  public void close() {
    closed = true;
  }

  private Response serve(Request http, BooleanSupplier cancelled) throws IOException {
    if (closed) {
      throw new IOException("The in-memory cluster has been closed");
    }
    RequestInfo request = RequestInfo.parse(http, HttpUrl.get(URL));
    var warnings = new ArrayList<String>();
    Response response;
    synchronized (store) {
      try {
        var served = new ServedRequest(authenticator.identify(request.http()), request, warnings);
        authorizer.require(served.caller(), Access.of(request));
        response = route(served, cancelled);
      } catch (ApiError refusal) {
        response = Replies.json(request.http(), refusal.code, refusal.status());
      }
      store.notifyAll();
    }
    var headers = response.headers().newBuilder();
    warnings.forEach(
        warning -> headers.addUnsafeNonAscii("Warning", "299 - " + ApiError.quote(warning)));
    return response.newBuilder().headers(headers.build()).build();
  }

  private Response route(ServedRequest served, BooleanSupplier cancelled) throws IOException {
    RequestInfo request = served.request();
    Request http = request.http();
    if (Set.of("/healthz", "/livez", "/readyz").contains(http.url().encodedPath())) {
      return Replies.of(http, 200, ResponseBody.create("ok", MediaType.get("text/plain")));
    } else if (request.resource().isEmpty()) {
      Response response = Replies.json(http, 200, DiscoveryDocuments.describe(request));
      return DiscoveryDocuments.isAggregated(request)
          ? response.newBuilder().header("Content-Type", DiscoveryDocuments.AGGREGATED).build()
          : response;
    }
    requireReadableBody(request);
    if (request.group().equals(Reviews.AUTHORIZATION)
        || request.group().equals(Reviews.AUTHENTICATION)) {
      return Replies.json(http, 201, Reviews.answer(authorizer, served));
    }
    ResourceType type =
        ResourceType.of(request.group(), request.resource())
            .orElseThrow(
                () ->
                    ApiError.notModelled(
                        "the resource "
                            + ResourceType.qualify(request.resource(), request.group())));
    if (type == ResourceType.ACCOUNT
        && request.subresource().equals("token")
        && request.verb().equals("create")) {
      return Replies.json(http, 201, authenticator.issueToken(request));
    }
    requireRoute(request, type);
    return switch (request.verb()) {
      case "get" -> Replies.json(http, 200, Reads.get(store, served, type));
      case "list" -> Replies.json(http, 200, Reads.list(store, served, type));
      case "watch" -> {
        int started = restarts.get();
        var events =
            new WatchStream(
                store,
                served,
                type,
                () -> closed || restarts.get() != started || cancelled.getAsBoolean());
        yield Replies.of(http, 200, ResponseBody.create(Okio.buffer(events), Replies.JSON, -1));
      }
      default -> write(served, type);
    };
  }

  private Response write(ServedRequest served, ResourceType type) {
    RequestInfo request = served.request();
    boolean missing = store.find(type, served.namespaceOf(type), request.name()) == null;
    if (!request.http().method().equals("DELETE")) {
      Options.checkWrite(request, mediaType(request));
    }
    JsonObject reply =
        switch (request.verb()) {
          case "create" -> type.present(writes.create(served, type));
          case "update" -> type.present(writes.update(served, type));
          case "patch" -> type.present(writes.patch(served, type, mediaType(request)));
          case "delete" -> deletes.delete(served, type);
          case "deletecollection" -> deletes.deleteCollection(served, type);
          default -> throw ApiError.methodNotAllowed();
        };
    controllers.afterWrite(type);
    return Replies.json(
        request.http(), missing && !request.verb().equals("deletecollection") ? 201 : 200, reply);
  }

  private static void requireRoute(RequestInfo request, ResourceType type) {
    String verb = request.verb();
    boolean named = !request.name().isEmpty();
    boolean acrossNamespaces = type.isNamespaced() && request.namespace().isEmpty();
    if (!request.subresource().isEmpty()) {
      throw ApiError.notModelled("the subresource " + type.plural + "/" + request.subresource());
    } else if (!request.version().equals("v1")
        || (acrossNamespaces && named)
        || (!type.isNamespaced()
            && type != ResourceType.NAMESPACE
            && !request.namespace().isEmpty())) {
      throw ApiError.noSuchPath();
    } else if ((acrossNamespaces && !verb.equals("list") && !verb.equals("watch"))
        || (named ? verb.equals("create") : verb.equals("update") || verb.equals("patch"))
        || (type == ResourceType.NAMESPACE && verb.equals("deletecollection"))) {
      throw ApiError.methodNotAllowed();
    }
    Optional<String> problem = Names.pathSegment(request.name());
    if (problem.isPresent()) {
      throw ApiError.badRequest(
          "Name parameter invalid: " + ApiError.quote(request.name()) + ": " + problem.get());
    }
  }

  private static void requireReadableBody(RequestInfo request) throws IOException {
    RequestBody body = request.http().body();
    if (body != null && body.contentLength() > BODY_BYTES) {
      throw new ApiError(
          413, "RequestEntityTooLarge", "Request entity too large: limit is " + BODY_BYTES);
    } else if (!request.body().isEmpty()
        && !request.verb().equals("patch")
        && !Set.of("", "application/json").contains(mediaType(request))) {
      throw ApiError.notModelled("bodies of type " + mediaType(request));
    }
  }

  private static String mediaType(RequestInfo request) {
    String type = request.http().header("Content-Type");
    return Objects.toString(type, "").split(";", -1)[0].trim();
  }
}
