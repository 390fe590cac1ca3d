package io.github.rbacapply.it.applier;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Passes TCP on to the test's own server, with its TLS and HTTP/2, and can break connections. */
final class Relay implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("https://127\\.0\\.0\\.1:(\\d+)");

  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
  private final String kubeconfig;

  Relay(String direct) throws IOException {
    this(direct, "127.0.0.1");
  }

  Relay(String direct, String host) throws IOException {
    listener = new ServerSocket(0, 1024, InetAddress.getByName(host));
    Matcher address = ADDRESS.matcher(direct);
    int port = Integer.parseInt(address.results().findFirst().orElseThrow().group(1));
    kubeconfig = address.replaceFirst("https://" + host + ":" + listener.getLocalPort());
    inBackground(() -> accept(port));
  }

  String kubeconfig() {
    return kubeconfig;
  }

  /** Closes every open connection. */
  void drop() {
    sockets.forEach(this::close);
  }

  /** Passes nothing more on the open connections, not even their end. New ones work. */
  void silence() {
    silenced.addAll(sockets);
  }

  private void accept(int port) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
        sockets.add(client);
        sockets.add(server);
        inBackground(() -> copy(client, server));
        inBackground(() -> copy(server, client));
      }
    } catch (IOException closed) {
      // This is how close() ends the loop.
    }
  }

  private void copy(Socket from, Socket to) {
    var buffer = new byte[8192];
    try {
      to.setTcpNoDelay(true);
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        if (!silenced.contains(from)) {
          to.getOutputStream().write(buffer, 0, count);
        }
      }
    } catch (IOException ended) {
      // The same as an orderly end.
    }
    if (!silenced.contains(from)) {
      close(from);
      close(to);
    }
  }

  private void close(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void inBackground(Runnable work) {
    var thread = new Thread(work, "relay");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    drop();
  }
}
