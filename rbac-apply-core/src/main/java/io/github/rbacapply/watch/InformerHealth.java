package io.github.rbacapply.watch;

import io.github.rbacapply.Internal;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What ails a set of informers. A cause is logged once, however many it hits and for how long. */
@Internal
public final class InformerHealth {
  static final Logger LOG = LoggerFactory.getLogger("io.github.rbacapply.informers");

  static final String STALE_WATCHES =
      "the watch shows writes that the server has lost. Restart the API servers, as a restore of etcd requires.";

  private record Trouble(String cause, Failure failure) {}

  private final Map<Informer<?>, Trouble> troubles = new LinkedHashMap<>();

  /** Returns why the first of the informers that fail does. */
  public synchronized Optional<Failure> failure() {
    return troubles.values().stream().findFirst().map(Trouble::failure);
  }

  synchronized void failed(Informer<?> informer, String verb, String path, int code, String cause) {
    String fix =
        code == 403
            ? "Unless the API server is just starting, grant the right to "
                + verb
                + "; LeastRights.withInformers includes it."
            : "Check the API server and the client's credentials.";
    // A cause that is a sentence has its own fix.
    String causeAndFix = cause.endsWith(".") ? cause : cause + ". " + fix;
    Failure failure =
        Failure.of(
            code == 401 || code == 403 ? Reason.FORBIDDEN : Reason.UNAVAILABLE,
            "An informer could not %s %s: %s Until then, drift is noticed late and every apply reads the server."
                .formatted(verb, path, causeAndFix));
    if (troubles.values().stream().noneMatch(known -> known.cause().equals(verb + cause))) {
      LOG.warn("{}", failure.message());
    }
    troubles.put(informer, new Trouble(verb + cause, failure));
  }

  synchronized void recovered(Informer<?> informer) {
    if (troubles.remove(informer) != null && troubles.isEmpty()) {
      LOG.info("The informers are watching again.");
    }
  }

  synchronized void forget(Informer<?> informer) {
    troubles.remove(informer);
  }
}
