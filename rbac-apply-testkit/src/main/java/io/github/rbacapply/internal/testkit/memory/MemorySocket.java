package io.github.rbacapply.internal.testkit.memory;

import com.google.common.base.Splitter;
import io.github.rbacapply.internal.testkit.http.Http1;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.List;
import java.util.function.BooleanSupplier;
import javax.net.SocketFactory;
import okhttp3.Headers;
import okhttp3.Request;
import okhttp3.Response;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the connection of one request, and answers on the thread that reads it. Since it
 * lies below OkHttp, every interceptor that a test adds runs, and none can lose a header that says
 * who is calling.
 */
final class MemorySocket extends Socket {
  interface Responder {
    Response respond(Request request, BooleanSupplier cancelled) throws IOException;
  }

  private final Responder responder;
  private final Buffer sent = new Buffer();
  private final Buffer answer = new Buffer();
  private @Nullable Response response;
  private boolean more = true;
  private volatile boolean closed;

  private MemorySocket(Responder responder) {
    this.responder = responder;
  }

  @Override
  public void connect(SocketAddress address, int timeout) {}

  /** The inherited method would open a real socket. */
  @Override
  public void setSoTimeout(int timeout) {}

  @Override
  public OutputStream getOutputStream() {
    return sent.outputStream();
  }

  @Override
  public InputStream getInputStream() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return fill() ? answer.readByte() & 0xff : -1;
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        return fill() ? answer.read(into, offset, length) : -1;
      }
    };
  }

  private boolean fill() throws IOException {
    if (response == null) {
      response = respond();
    }
    if (answer.size() == 0 && more) {
      more = Http1.writeChunk(response.body().source(), answer);
    }
    if (closed) {
      throw new SocketException("Socket closed");
    }
    return answer.size() > 0;
  }

  private Response respond() throws IOException {
    List<String> requestLine = Splitter.on(' ').splitToList(sent.readUtf8LineStrict());
    String method = requestLine.get(0);
    Headers headers = Http1.readHeaders(sent);
    Request request =
        new Request.Builder()
            .url(MemoryServer.URL + requestLine.get(1))
            .headers(headers)
            .method(method, Http1.readBody(sent, method, headers))
            .build();
    Response reply = responder.respond(request, this::isClosed);
    answer.writeUtf8("HTTP/1.1 " + reply.code() + " \r\n");
    for (int i = 0; i < reply.headers().size(); i++) {
      answer.writeUtf8(reply.headers().name(i) + ": " + reply.headers().value(i) + "\r\n");
    }
    answer.writeUtf8("Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n");
    return reply;
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public synchronized void close() {
    closed = true;
  }

  /** Makes sockets as OkHttp asks for them: not yet connected. */
  static final class Factory extends SocketFactory {
    private final Responder responder;

    Factory(Responder responder) {
      this.responder = responder;
    }

    @Override
    public Socket createSocket() {
      return new MemorySocket(responder);
    }

    @Override
    public Socket createSocket(String host, int port) {
      return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      return createSocket();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      return createSocket();
    }
  }
}
