package io.github.rbacapply.testkit;

import io.github.rbacapply.internal.testkit.http.RequestInfo;
import io.github.rbacapply.internal.testkit.rights.Demand;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import java.util.Optional;
import java.util.function.Function;

/** A request and how it ended. */
public final class RecordedRequest extends ApiRequest {
  private final int status;
  private final long responseBytes;
  private final String reply;

  RecordedRequest(RequestInfo info, int status, long responseBytes, String reply) {
    super(info);
    this.status = status;
    this.responseBytes = responseBytes;
    this.reply = reply;
  }

  Demand demand(Function<ObjectKey, Optional<RbacObject>> stored) {
    return new Demand(toString(), info(), status, reply, stored);
  }

  /** Returns the role or binding that this request has stored. */
  Optional<RbacObject> stored() {
    return status / 100 == 2 && !isDryRun()
        ? Demand.written(info(), status, reply, key -> Optional.empty())
        : Optional.empty();
  }

  /** Returns the HTTP status, or 0 if no reply came. */
  public int status() {
    return status;
  }

  /** Returns the size of the response's body after decompression, or 0 for a stream. */
  public long responseBytes() {
    return responseBytes;
  }

  /** Returns text such as {@code create rolebindings ops/viewers -> 201}. */
  @Override
  public String toString() {
    return super.toString() + " -> " + (status == 0 ? "no reply" : status);
  }
}
