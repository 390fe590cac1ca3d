package io.github.rbacapply.it.applier;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fabric8.kubernetes.client.jetty.JettyHttpClientFactory;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.KubeConfig;
import java.io.IOException;
import java.io.StringReader;
import java.util.function.Consumer;

/** The official client, and fabric8 on each of its HTTP clients. */
enum HttpStack {
  OFFICIAL,
  VERTX,
  JDK,
  JDK_WITHOUT_HTTP2,
  JETTY,
  OKHTTP;

  Cluster connect(String kubeconfig, Consumer<AutoCloseable> toClose) throws IOException {
    if (this == OFFICIAL) {
      KubeConfig parsed = KubeConfig.loadKubeConfig(new StringReader(kubeconfig));
      return OfficialClient.cluster(ClientBuilder.kubeconfig(parsed).build());
    }
    HttpClient.Factory factory =
        switch (this) {
          case JDK, JDK_WITHOUT_HTTP2 -> new JdkHttpClientFactory();
          case JETTY -> new JettyHttpClientFactory();
          case OKHTTP -> new OkHttpClientFactory();
          default -> new VertxHttpClientFactory();
        };
    Config config = Config.fromKubeconfig(kubeconfig);
    if (this == JDK_WITHOUT_HTTP2) {
      config.setHttp2Disable(true);
    }
    KubernetesClient client =
        new KubernetesClientBuilder().withConfig(config).withHttpClientFactory(factory).build();
    toClose.accept(client);
    return Fabric8Client.cluster(client);
  }
}
