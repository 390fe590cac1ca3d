package io.github.rbacapply.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.github.rbacapply.client.OfficialModels;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** The other ways of doing the job, and the floors below which no way can go. */
final class Peers implements AutoCloseable {
  private final ApiClient client;
  private final RbacAuthorizationV1Api api;
  private final KubernetesClient fabric8;

  Peers(TestCluster cluster) {
    client = cluster.admin();
    api = new RbacAuthorizationV1Api(client);
    fabric8 =
        new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(cluster.kubeconfig(client)))
            .build();
  }

  Race.Work fabric8Loop(Bundle bundle) {
    var gson = new Gson();
    List<RoleBinding> bindings =
        models(bundle).stream()
            .map(
                model ->
                    fabric8
                        .getKubernetesSerialization()
                        .unmarshal(gson.toJson(model), RoleBinding.class))
            .toList();
    return () ->
        bindings.forEach(binding -> fabric8.resource(binding).forceConflicts().serverSideApply());
  }

  Race.Work bareList(String namespace, int expected) {
    return () ->
        checkState(
            api.listNamespacedRoleBinding(namespace).execute().getItems().size() == expected);
  }

  Race.Work bareListEverywhere(int atLeast) {
    return () ->
        checkState(api.listRoleBindingForAllNamespaces().execute().getItems().size() >= atLeast);
  }

  Race.Work barePosts(Bundle bundle, int concurrency) {
    List<Callable<V1RoleBinding>> posts =
        models(bundle).stream()
            .<Callable<V1RoleBinding>>map(
                model ->
                    () ->
                        api.createNamespacedRoleBinding(
                                requireNonNull(model.getMetadata()).getNamespace(), model)
                            .execute())
            .toList();
    return () -> {
      ExecutorService threads = Executors.newFixedThreadPool(concurrency);
      try {
        for (Future<V1RoleBinding> post : threads.invokeAll(posts)) {
          post.get();
        }
      } finally {
        threads.shutdown();
      }
    };
  }

  Race.Work getEach(Bundle bundle) {
    var core = new CoreV1Api(client);
    return () -> {
      for (RbacObject object : bundle.objects()) {
        ObjectKey key = object.key();
        requireNonNull(
            switch (key.kind()) {
              case SERVICE_ACCOUNT ->
                  core.readNamespacedServiceAccount(key.name(), key.namespace()).execute();
              case ROLE -> api.readNamespacedRole(key.name(), key.namespace()).execute();
              default -> api.readNamespacedRoleBinding(key.name(), key.namespace()).execute();
            });
      }
    };
  }

  static Race.Work process(List<String> program, List<String> arguments) {
    return () -> {
      Process process =
          new ProcessBuilder(Stream.concat(program.stream(), arguments.stream()).toList())
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      checkState(process.waitFor() == 0, "%s failed", program);
    };
  }

  @Override
  public void close() {
    fabric8.close();
  }

  private static List<V1RoleBinding> models(Bundle bundle) {
    return bundle.objects().stream()
        .map(object -> (V1RoleBinding) OfficialModels.toModel(object))
        .toList();
  }
}
