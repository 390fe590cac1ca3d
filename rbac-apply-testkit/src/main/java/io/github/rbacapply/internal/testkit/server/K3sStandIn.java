package io.github.rbacapply.internal.testkit.server;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.Kubeconfigs;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.RbacObject;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.security.KeyPair;
import java.util.List;
import java.util.Optional;

/**
 * As much of k3s as the binaries can be: its flags, every controller, a store that takes 2 MiB, a
 * node, the RBAC of its add-ons and an administrator with its kind of key. Used only when named.
 */
record K3sStandIn(Settings settings) implements BackEnd {
  private static final LocalServer.Flags FLAGS =
      new LocalServer.Flags(
          List.of("--max-request-bytes=2097152"),
          List.of(
              "--authorization-mode=Node,RBAC",
              "--enable-admission-plugins=NodeRestriction",
              "--anonymous-auth=false"));

  @Override
  public String name() {
    return "k3s-stand-in";
  }

  @Override
  public Optional<String> obstacle() {
    return settings.property(Settings.BACK_END).filter(name()::equals).isPresent()
        ? new CondaBackEnd(settings).obstacle()
        : Optional.of("for what conda gives, set up like k3s, name it with -D" + Settings.BACK_END);
  }

  @Override
  public Server start() throws IOException {
    LocalServer local =
        LocalServer.start(new CondaBackEnd(settings).install(), FLAGS, settings.startupTimeout());
    try {
      local.runControllerManager(
          "--controllers=*,tokencleaner,-service,-route,-cloud-node-lifecycle",
          "--use-service-account-credentials");
      CertificateAuthority authority = local.authority();
      KeyPair keys = CertificateAuthority.newKeys("EC", 256);
      String kubeconfig =
          Kubeconfigs.withCertificate(
              local.admin().getBasePath(),
              authority.certificate(),
              authority.issueFor(
                      Identity.ofUser("system:admin", "system:masters"), keys.getPublic())
                  + authority.certificate(),
              CertificateAuthority.sec1Pem(keys));

      ApiClient admin = local.admin();
      Clients.send(
              admin, "POST", "/api/v1/nodes", JsonTree.of("metadata", JsonTree.of("name", "k3s")))
          .orThrow("register a node");
      for (RbacObject object :
          Manifests.read(getClass().getResource("stand-in-add-ons.yaml")).bundle().objects()) {
        Clients.send(
                admin, "POST", ListScope.of(object.key()).path(), ObjectWriter.write(object, ""))
            .orThrow("install " + object.key());
      }
      return WholeCluster.await(kubeconfig, settings.startupTimeout(), local::close);
    } catch (IOException | RuntimeException e) {
      local.close();
      throw e;
    }
  }
}
