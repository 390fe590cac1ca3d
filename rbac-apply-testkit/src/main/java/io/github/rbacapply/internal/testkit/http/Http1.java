package io.github.rbacapply.internal.testkit.http;

import java.io.IOException;
import java.util.Set;
import okhttp3.Headers;
import okhttp3.RequestBody;
import okio.Buffer;
import okio.BufferedSink;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** The parts of HTTP/1.1 that the proxy and the in-memory cluster both speak. */
public final class Http1 {
  /** Ends a body that is sent in chunks. */
  private static final String LAST_CHUNK = "0\r\n\r\n";

  private Http1() {}

  /** Reads the headers that follow a request line. */
  public static Headers readHeaders(BufferedSource in) throws IOException {
    var headers = new Headers.Builder();
    for (String line = in.readUtf8LineStrict(); !line.isEmpty(); line = in.readUtf8LineStrict()) {
      int colon = line.indexOf(':');
      headers.addUnsafeNonAscii(line.substring(0, colon), line.substring(colon + 1).trim());
    }
    return headers.build();
  }

  /** Reads the body that these headers announce, or returns null if the request has none. */
  public static @Nullable RequestBody readBody(BufferedSource in, String method, Headers headers)
      throws IOException {
    var body = new Buffer();
    if (headers.get("Transfer-Encoding") == null) {
      String length = headers.get("Content-Length");
      in.readFully(body, length == null ? 0 : Long.parseLong(length));
    } else {
      long size;
      do {
        size = in.readHexadecimalUnsignedLong();
        in.readUtf8LineStrict();
        in.readFully(body, size);
        in.readUtf8LineStrict();
      } while (size > 0);
    }
    return body.size() > 0 || Set.of("POST", "PUT", "PATCH").contains(method)
        ? RequestBody.create(body.readByteArray())
        : null;
  }

  /** Passes on what {@code body} has ready as one chunk, and returns false at its end. */
  public static boolean writeChunk(BufferedSource body, BufferedSink out) throws IOException {
    var chunk = new Buffer();
    if (body.read(chunk, 1 << 16) == -1) {
      out.writeUtf8(LAST_CHUNK).flush();
      return false;
    }
    out.writeHexadecimalUnsignedLong(chunk.size()).writeUtf8("\r\n");
    out.writeAll(chunk);
    out.writeUtf8("\r\n").flush();
    return true;
  }
}
