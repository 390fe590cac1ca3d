package io.github.rbacapply.internal.testkit.http;

import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Serves plain HTTP on loopback and sends each request on through an official client, so that any
 * program gets that client's identity and interceptors. The URL ends in a secret, which keeps the
 * machine's other users out.
 *
 * <p>It works on sockets because the JDK's HTTP server cannot hand a connection over to the
 * WebSocket on which fabric8 watches.
 */
public final class LoopbackProxy implements AutoCloseable {
  private final String secretPath = "/" + UUID.randomUUID();
  private final Set<ProxyConnection> connections = ConcurrentHashMap.newKeySet();
  private final ApiClient client;
  private final ServerSocket listener;

  private LoopbackProxy(ApiClient client, ServerSocket listener) {
    this.client = client;
    this.listener = listener;
  }

  /** Starts a proxy on a free port. */
  public static LoopbackProxy start(ApiClient client) {
    try {
      var listener = new ServerSocket(0, 128, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
      var proxy = new LoopbackProxy(client, listener);
      inBackground(proxy::acceptUntilClosed);
      return proxy;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot listen on loopback: " + e, e);
    }
  }

  /** Returns the URL to use in place of the API server's. */
  public String url() {
    return "http://127.0.0.1:" + listener.getLocalPort() + secretPath;
  }

  static void inBackground(Runnable work) {
    var thread = new Thread(work, "rbac-apply-testkit-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private void acceptUntilClosed() {
    try {
      while (true) {
        Socket socket = listener.accept();
        var connection = new ProxyConnection(socket, client, secretPath);
        connections.add(connection);
        if (listener.isClosed()) {
          connection.close();
        }
        inBackground(
            () -> {
              connection.serve();
              connections.remove(connection);
            });
      }
    } catch (IOException closed) {
      // This is how close() ends the loop.
    }
  }

  /** Stops listening and ends every open request. */
  @Override
  public void close() {
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      connections.forEach(ProxyConnection::close);
    }
  }
}
