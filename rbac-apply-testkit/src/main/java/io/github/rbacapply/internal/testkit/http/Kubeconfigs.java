package io.github.rbacapply.internal.testkit.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import java.util.Base64;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/** Writes kubeconfig files that have one cluster, one user and one context. */
public final class Kubeconfigs {
  private Kubeconfigs() {}

  /** Returns a kubeconfig for a server that needs neither TLS nor credentials. */
  public static String plain(String url) {
    return text(url, "", "token: unused");
  }

  /** Returns a kubeconfig with a bearer token. */
  public static String withToken(String url, String authorityPem, String token) {
    return text(url, authority(authorityPem), "token: " + token);
  }

  /** Returns a kubeconfig with a client certificate. */
  public static String withCertificate(
      String url, String authorityPem, String certificatePem, String keyPem) {
    return text(
        url,
        authority(authorityPem),
        "client-certificate-data: "
            + base64(certificatePem)
            + "\n    client-key-data: "
            + base64(keyPem));
  }

  /** Returns a kubeconfig whose contexts have this default namespace. */
  public static String inNamespace(String kubeconfig, String namespace) {
    var yaml = new Yaml(new SafeConstructor(new LoaderOptions()));
    Map<String, Object> fields = yaml.load(kubeconfig);
    JsonElement tree = new Gson().toJsonTree(fields);
    JsonTree.items(tree, "contexts")
        .forEach(each -> JsonTree.object(each, "context").addProperty("namespace", namespace));
    return yaml.dumpAsMap(new Gson().fromJson(tree, Map.class));
  }

  private static String authority(String pem) {
    return "\n    certificate-authority-data: " + base64(pem);
  }

  private static String base64(String pem) {
    return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
  }

  private static String text(String url, String trust, String credentials) {
    return """
        apiVersion: v1
        kind: Config
        clusters:
        - name: default
          cluster:
            server: %s%s
        users:
        - name: default
          user:
            %s
        contexts:
        - name: default
          context:
            cluster: default
            user: default
        current-context: default
        """
        .formatted(url, trust, credentials);
  }
}
