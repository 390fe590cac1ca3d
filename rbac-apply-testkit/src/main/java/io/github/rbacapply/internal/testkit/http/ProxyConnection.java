package io.github.rbacapply.internal.testkit.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import okhttp3.Call;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import okio.BufferedSource;
import okio.ByteString;
import okio.Okio;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One HTTP/1.1 connection to a {@link LoopbackProxy}. */
final class ProxyConnection {
  private static final Logger log = LoggerFactory.getLogger(ProxyConnection.class);
  private static final String WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  private static final String PROTOBUF = "application/vnd.kubernetes.protobuf";
  private static final int TEXT = 1;
  private static final int CLOSE = 8;
  private static final int PING = 9;
  private static final int PONG = 10;

  /** Headers that belong to one hop, or that would override the client's identity. */
  private static final Pattern NOT_FORWARDED =
      Pattern.compile(
          "(?i)host|connection|upgrade|expect|keep-alive|content-length|transfer-encoding|origin"
              + "|accept-encoding|http2-settings|authorization|sec-websocket-.*|impersonate-.*");

  private final Socket socket;
  private final ApiClient client;
  private final OkHttpClient http;
  private final String secretPath;
  private final BufferedSource in;
  private final BufferedSink out;
  private volatile @Nullable Call current;

  ProxyConnection(Socket socket, ApiClient client, String secretPath) throws IOException {
    this.socket = socket;
    this.client = client;
    this.secretPath = secretPath;
    http =
        client
            .getHttpClient()
            .newBuilder()
            .readTimeout(Duration.ZERO)
            .retryOnConnectionFailure(false)
            .build();
    socket.setTcpNoDelay(true);
    in = Okio.buffer(Okio.source(socket.getInputStream()));
    out = Okio.buffer(Okio.sink(socket.getOutputStream()));
  }

  /** Serves requests until one fails, which the caller sees as a dropped connection. */
  void serve() {
    try {
      while (!in.exhausted()) {
        exchange();
      }
    } catch (IOException | RuntimeException | AssertionError e) {
      log.debug("Dropping a proxied connection", e);
    } finally {
      close();
    }
  }

  void close() {
    Call call = current;
    if (call != null) {
      call.cancel();
    }
    try {
      socket.close();
    } catch (IOException e) {
      log.debug("Could not close a proxied connection", e);
    }
  }

  private void exchange() throws IOException {
    List<String> requestLine = Splitter.on(' ').splitToList(in.readUtf8LineStrict());
    String method = requestLine.get(0);
    String target = requestLine.get(1);
    Headers headers = Http1.readHeaders(in);
    if (headers.get("Expect") != null) {
      out.writeUtf8("HTTP/1.1 100 Continue\r\n\r\n").flush();
    }
    RequestBody body = Http1.readBody(in, method, headers);
    if (!target.startsWith(secretPath + "/")) {
      out.writeUtf8("HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\n\r\n").flush();
      return;
    }
    Request.Builder request = Clients.request(client, target.substring(secretPath.length()));
    for (String name : headers.names()) {
      if (!NOT_FORWARDED.matcher(name).matches()) {
        request.header(name, String.join(",", headers.values(name)));
      }
    }
    // Recorders read replies. Clients in Go ask for protobuf, and take JSON as well.
    String accept = headers.get("Accept");
    if (accept != null && accept.contains(PROTOBUF)) {
      request.header("Accept", accept.replace(PROTOBUF, "application/json"));
    }
    Call call = http.newCall(request.method(method, body).build());
    current = call;
    try (Response response = call.execute()) {
      String webSocketKey = headers.get("Sec-WebSocket-Key");
      if (webSocketKey != null && response.isSuccessful()) {
        relayAsWebSocket(webSocketKey, response.body().source());
      } else {
        relay(response);
      }
    }
  }

  /** Passes bytes on as they arrive, so that watches work. */
  private void relay(Response response) throws IOException {
    out.writeUtf8("HTTP/1.1 " + response.code() + " Proxied\r\n");
    Headers headers = response.headers();
    for (int i = 0; i < headers.size(); i++) {
      if (!NOT_FORWARDED.matcher(headers.name(i)).matches()) {
        out.writeUtf8(headers.name(i) + ": " + headers.value(i) + "\r\n");
      }
    }
    if (response.code() == 204
        || response.code() == 304
        || response.request().method().equals("HEAD")) {
      out.writeUtf8("\r\n").flush();
      return;
    }
    out.writeUtf8("Transfer-Encoding: chunked\r\n\r\n").flush();
    boolean more;
    do {
      more = Http1.writeChunk(response.body().source(), out);
    } while (more);
  }

  /** Sends each line of a watch as one message, as the API server does (RFC 6455). */
  private void relayAsWebSocket(String key, BufferedSource events) throws IOException {
    out.writeUtf8(
            "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n")
        .writeUtf8(
            "Sec-WebSocket-Accept: " + ByteString.encodeUtf8(key + WEBSOCKET_GUID).sha1().base64())
        .writeUtf8("\r\n\r\n")
        .flush();
    LoopbackProxy.inBackground(this::answerControlFrames);
    for (String event = events.readUtf8Line(); event != null; event = events.readUtf8Line()) {
      writeFrame(TEXT, event.getBytes(UTF_8));
    }
    writeFrame(CLOSE, new byte[] {0x03, (byte) 0xe8});
    throw new IOException("The watch has ended");
  }

  private void answerControlFrames() {
    try {
      int opcode;
      do {
        opcode = in.readByte() & 0x0f;
        // A watcher sends only control frames, whose length fits these seven bits.
        int length = in.readByte() & 0x7f;
        byte[] mask = in.readByteArray(4);
        byte[] payload = in.readByteArray(length);
        for (int i = 0; i < length; i++) {
          payload[i] ^= mask[i % 4];
        }
        if (opcode == PING || opcode == CLOSE) {
          writeFrame(opcode == PING ? PONG : CLOSE, payload);
        }
      } while (opcode != CLOSE);
    } catch (IOException e) {
      log.debug("A watcher went away", e);
    } finally {
      close();
    }
  }

  private synchronized void writeFrame(int opcode, byte[] payload) throws IOException {
    out.writeByte(0x80 | opcode);
    if (payload.length < 126) {
      out.writeByte(payload.length);
    } else if (payload.length < 1 << 16) {
      out.writeByte(126).writeShort(payload.length);
    } else {
      out.writeByte(127).writeLong(payload.length);
    }
    out.write(payload).flush();
  }
}
