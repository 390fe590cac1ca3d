package io.github.rbacapply.testkit;

import io.github.rbacapply.internal.testkit.http.RequestInfo;

/** A request and how it ended. */
public final class RecordedRequest extends ApiRequest {
  private final int status;
  private final long responseBytes;

  RecordedRequest(RequestInfo info, int status, long responseBytes) {
    super(info);
    this.status = status;
    this.responseBytes = responseBytes;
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
