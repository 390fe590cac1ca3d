package io.github.rbacapply.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.TestCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

@RealCluster
class DeploymentTest {
  @Test
  void pod_runsAsTheShippedAccount_andIsAdmittedToARestrictedNamespace(TestCluster cluster) {
    ObjectKey account =
        Manifests.read(Path.of("deploy/rights.yaml")).bundle().objects(Account.class).get(0).key();
    cluster.install("deploy/deployment.yaml");
    String path = "/apis/apps/v1/namespaces/" + account.namespace() + "/deployments/agent-operator";
    JsonObject pod = Json.object(Json.object(send(cluster, "GET", path, null), "spec"), "template");
    assertThat(Json.string(Json.object(pod, "spec"), "serviceAccountName"))
        .isEqualTo(account.name());

    send(cluster, "DELETE", path, null);

    String namespace = "/api/v1/namespaces/" + cluster.namespace();
    JsonObject restricted = send(cluster, "GET", namespace, null);
    Json.object(Json.object(restricted, "metadata"), "labels")
        .addProperty("pod-security.kubernetes.io/enforce", "restricted");
    send(cluster, "PUT", namespace, restricted);
    JsonObject named =
        JsonParser.parseString("{metadata: {name: " + account.name() + "}}").getAsJsonObject();
    send(cluster, "POST", namespace + "/serviceaccounts", named);
    pod.add("metadata", named.get("metadata"));

    // Admission learns of the label a moment later, and then refuses a pod that may run as root.
    JsonObject asRoot = pod.deepCopy();
    Json.object(asRoot, "spec").remove("securityContext");
    String pods = namespace + "/pods?dryRun=All";
    for (int tries = 0;
        Clients.send(cluster.admin(), "POST", pods, asRoot).code() != 403;
        tries++) {
      assertThat(tries).as("pods admitted despite the label").isLessThan(1000);
    }
    send(cluster, "POST", pods, pod);
  }

  private static JsonObject send(TestCluster cluster, String method, String path, JsonObject body) {
    return Clients.send(cluster.admin(), method, path, body).orThrow(method + " " + path);
  }
}
