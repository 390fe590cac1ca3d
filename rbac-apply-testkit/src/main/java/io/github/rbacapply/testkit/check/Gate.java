package io.github.rbacapply.testkit.check;

import static java.util.stream.Collectors.joining;

import com.google.common.net.UrlEscapers;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.Replies;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Response;

/** Sits between one start of an operator and the server. It sees all, and can stop all. */
final class Gate {
  /** An operator writes these whether or not it has work to do. */
  private static final Set<String> CHATTER = Set.of("leases", "events");

  /** Deleting one of these would take far more with it, or never finish. */
  private static final Set<String> KEPT = Set.of("namespaces", "customresourcedefinitions");

  private final Ledger ledger;
  private final AccessRequest listing;
  private final Consumer<String> onWrite;
  private final Set<String> seen = ConcurrentHashMap.newKeySet();
  private final Set<String> leases = ConcurrentHashMap.newKeySet();
  private final BlockingQueue<RequestInfo> forbidden = new LinkedBlockingQueue<>();
  private final Map<String, String> refusals = new ConcurrentHashMap<>();
  private final AtomicInteger underWay = new AtomicInteger();
  private final AtomicLong requests = new AtomicLong();
  private final AtomicInteger writes = new AtomicInteger();
  private volatile long lastNews = System.nanoTime();
  private volatile int lastWrite;
  private volatile boolean ready;
  private volatile boolean leads;
  private volatile boolean shut;

  /**
   * Makes an open gate.
   *
   * @param listing names the custom resource
   * @param onWrite is told of each write that {@link #writes} counts
   */
  Gate(Ledger ledger, AccessRequest listing, Consumer<String> onWrite) {
    this.ledger = ledger;
    this.listing = listing;
    this.onWrite = onWrite;
  }

  ApiClient wrap(ApiClient client) {
    HttpUrl baseUrl = HttpUrl.get(client.getBasePath());
    return Clients.intercept(
        client,
        chain -> {
          underWay.incrementAndGet();
          try {
            return pass(chain, RequestInfo.parse(chain.request(), baseUrl));
          } finally {
            underWay.decrementAndGet();
          }
        });
  }

  /** Begins a step, in which every request is news once more. */
  void nextStep() {
    seen.clear();
    refusals.clear();
    writes.set(0);
    noteNews();
  }

  void noteNews() {
    lastNews = System.nanoTime();
  }

  /**
   * Returns for how long the operator has only repeated itself, as in polling and renewing a lease.
   */
  Duration quiet() {
    return Duration.ofNanos(System.nanoTime() - lastNews);
  }

  /** Returns how many requests it has sent, news or not, apart from renewing a lease. */
  long requests() {
    return requests.get();
  }

  boolean isBusy() {
    return underWay.get() > 0;
  }

  /** Returns whether the operator has taken a lease, and has yet to renew it. */
  boolean isElecting() {
    return !leases.isEmpty() && !leads;
  }

  /** Returns whether the operator has read its custom resources. */
  boolean isReady() {
    return ready;
  }

  /** Returns how many writes of this step have changed RBAC, or were the first of their sort. */
  int writes() {
    return writes.get();
  }

  /**
   * Shuts the gate after this write of a step, before the operator learns of the outcome. 0 is
   * never.
   */
  void shutAfterWrite(int number) {
    lastWrite = number;
  }

  boolean isShut() {
    return shut;
  }

  void shut() {
    synchronized (ledger) {
      shut = true;
    }
  }

  /** Returns the requests that got 403 since the last call. */
  List<RequestInfo> takeForbidden() {
    var taken = new ArrayList<RequestInfo>();
    forbidden.drainTo(taken);
    return taken;
  }

  /**
   * Returns the writes of RBAC in this step that were refused, and followed by none that passed.
   */
  List<String> refusals() {
    return List.copyOf(refusals.values());
  }

  /** Returns the paths of the leases that the operator has held. */
  Set<String> leases() {
    return Set.copyOf(leases);
  }

  private Response pass(Interceptor.Chain chain, RequestInfo info) throws IOException {
    if (!info.isWrite() || info.isDryRun()) {
      return shut ? refuse(info) : noting(info, chain.proceed(chain.request()));
    }
    synchronized (ledger) {
      if (shut) {
        return refuse(info);
      }
      Response response = chain.proceed(chain.request());
      if (response.isSuccessful()) {
        noteWrite(info, response);
      }
      noteRefusal(info, response);
      if (shut) {
        response.close();
        return refuse(info);
      }
      return noting(info, response);
    }
  }

  /** A denial is judged elsewhere, and a conflict or a patch of what is absent is part of work. */
  private void noteRefusal(RequestInfo info, Response response) throws IOException {
    String place = (info.resource() + " " + info.namespace()).strip();
    int code = response.code();
    if (response.isSuccessful()) {
      refusals.remove(place);
    } else if (info.kind().isPresent()
        && (code == 400 || code == 422 || (code == 404 && info.verb().equals("create")))) {
      String why =
          JsonTree.string(
              JsonTree.parseOrEmpty(response.peekBody(Long.MAX_VALUE).string()), "message");
      refusals.put(place, "%s %s -> %s: %s".formatted(info.verb(), place, code, why));
    }
  }

  private Response noting(RequestInfo info, Response response) {
    if (response.code() == 403) {
      forbidden.add(info);
    }
    boolean renewal = info.resource().equals("leases") && response.code() == 200;
    if (!renewal) {
      requests.incrementAndGet();
      if (seen.add(response.code() + " " + sort(info))) {
        noteNews();
      }
    }
    if (info.group().equals(listing.apiGroup()) && info.resource().equals(listing.resource())) {
      ready = true;
    }
    return response;
  }

  private void noteWrite(RequestInfo info, Response response) throws IOException {
    // A POST may leave the name to the server.
    String name =
        info.verb().equals("create") && info.name().isEmpty()
            ? JsonTree.string(
                JsonTree.parseOrEmpty(response.peekBody(Long.MAX_VALUE).string()),
                "metadata",
                "name")
            : info.name();
    if (info.resource().equals("leases")) {
      // Some electors pause for seconds after they take a lease, and start work as they renew it.
      if (!leases.add(path(info, name)) && !leads) {
        leads = true;
        noteNews();
      }
    }
    if (CHATTER.contains(info.resource())) {
      return;
    }
    if (response.code() == 201 && info.subresource().isEmpty() && !KEPT.contains(info.resource())) {
      ledger.noteCreated(path(info, name));
    }
    String write =
        Stream.of(info.namespace(), name, info.subresource())
            .filter(part -> !part.isEmpty())
            .collect(joining("/", info.verb() + " " + info.resource() + " ", ""));
    Optional<Kind> kind = info.kind().filter(unused -> info.subresource().isEmpty());
    if (kind.isPresent() && !name.isEmpty()) {
      ledger.noteWritten(new ObjectKey(kind.get(), info.namespace(), name));
    }
    if (kind.isPresent() ? ledger.look(write) : seen.add(sort(info))) {
      noteNews();
      onWrite.accept(write);
      shut = writes.incrementAndGet() == lastWrite;
    }
  }

  private static String sort(RequestInfo info) {
    return info.verb() + " " + info.http().url().encodedPath();
  }

  private static String path(RequestInfo info, String name) {
    return (info.group().isEmpty() ? "/api/" : "/apis/" + info.group() + "/")
        + info.version()
        + (info.namespace().isEmpty() ? "" : "/namespaces/" + info.namespace())
        + "/"
        + info.resource()
        + "/"
        + UrlEscapers.urlPathSegmentEscaper().escape(name);
  }

  /** Clients retry a dropped connection for many seconds, which would delay the stop. */
  private static Response refuse(RequestInfo info) {
    return Replies.json(
        info.http(),
        400,
        Replies.failure(400, "BadRequest", "The check has stopped this operator."));
  }
}
