package io.github.rbacapply.it.applier;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.github.rbacapply.json.Json;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A mutating admission webhook on loopback. It denies a binding named {@link #PROBE}. */
final class Webhook implements AutoCloseable {
  static final String PROBE = "webhook-probe";
  private static final String HOST = "127.0.0.1";

  /** One request for admission. Changes to its {@link #object} are sent back as a patch. */
  static final class Review {
    final JsonObject object;
    private final JsonObject response = new JsonObject();

    private Review(JsonObject request) {
      object = request.getAsJsonObject("object").deepCopy();
      response.add("uid", request.get("uid"));
      response.addProperty("allowed", true);
    }

    String name() {
      return Json.string(Json.object(object, "metadata"), "name");
    }

    /** Returns the labels or the annotations, to change. */
    JsonObject metadata(String field) {
      JsonObject metadata = object.getAsJsonObject("metadata");
      if (!metadata.has(field)) {
        metadata.add(field, new JsonObject());
      }
      return metadata.getAsJsonObject(field);
    }

    List<JsonElement> subjects() {
      if (!object.has("subjects")) {
        object.add("subjects", new JsonArray());
      }
      return object.getAsJsonArray("subjects").asList();
    }

    void deny(int code, String message) {
      var status = new JsonObject();
      status.addProperty("code", code);
      status.addProperty("message", message);
      response.addProperty("allowed", false);
      response.add("status", status);
    }

    void warn(String... warnings) {
      Json.putStrings(response, "warnings", List.of(warnings));
    }

    private JsonObject response() {
      var patch = new JsonArray();
      for (String field : object.keySet()) {
        var operation = new JsonObject();
        operation.addProperty("op", "add");
        operation.addProperty("path", "/" + field);
        operation.add("value", object.get(field));
        patch.add(operation);
      }
      response.addProperty("patchType", "JSONPatch");
      response.addProperty("patch", base64(patch.toString().getBytes(UTF_8)));
      return response;
    }
  }

  private final Consumer<Review> behaviour;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpsServer server;
  private final String certificate;

  Webhook(Consumer<Review> behaviour) {
    this.behaviour = behaviour;
    try {
      KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
      Certificate signed = selfSigned(keys);
      certificate =
          "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
              .formatted(base64(signed.getEncoded()));
      server = HttpsServer.create(new InetSocketAddress(InetAddresses.forString(HOST), 0), 0);
      server.setHttpsConfigurator(new HttpsConfigurator(tls(keys, signed)));
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new AssertionError(e);
    }
    // With one thread, a connection that is opened and not used would stall the others.
    server.setExecutor(threads);
    server.createContext("/", this::answer);
    server.start();
  }

  /** Returns how an API server on this machine reaches the webhook. */
  String clientConfig() {
    return "{url: 'https://%s:%d/', caBundle: %s}"
        .formatted(HOST, server.getAddress().getPort(), base64(certificate.getBytes(UTF_8)));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonObject body =
          Json.parseObject(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      var review = new Review(body.remove("request").getAsJsonObject());
      if (review.name().equals(PROBE)) {
        review.deny(403, "in force");
      } else {
        behaviour.accept(review);
      }
      body.add("response", review.response());
      byte[] reply = body.toString().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, reply.length);
      exchange.getResponseBody().write(reply);
    }
  }

  private static Certificate selfSigned(KeyPair keys)
      throws IOException, GeneralSecurityException, OperatorCreationException {
    var name = new X500Name("CN=webhook");
    Instant now = Instant.now();
    return new JcaX509CertificateConverter()
        .getCertificate(
            new JcaX509v3CertificateBuilder(
                    name,
                    BigInteger.ONE,
                    Date.from(now.minus(Duration.ofHours(1))),
                    Date.from(now.plus(Duration.ofHours(1))),
                    name,
                    keys.getPublic())
                .addExtension(
                    Extension.subjectAlternativeName,
                    false,
                    new GeneralNames(new GeneralName(GeneralName.iPAddress, HOST)))
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
  }

  private static SSLContext tls(KeyPair keys, Certificate certificate)
      throws IOException, GeneralSecurityException {
    char[] password = {};
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, password);
    store.setKeyEntry("webhook", keys.getPrivate(), password, new Certificate[] {certificate});
    var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(store, password);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(managers.getKeyManagers(), null, null);
    return context;
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
