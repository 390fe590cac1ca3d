package io.github.rbacapply.testkit;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Each limit that the manual lists is still a limit, and each one shown here is in the manual. */
class InMemoryLimitsTest {
  private static final String ROLE = "{metadata: {name: r}}";
  private static final Map<String, Consumer<Api>> LIMITS =
      Map.ofEntries(
          entry(
              "Other resources",
              api -> {
                notModelled(api.get("/api/v1/namespaces/NS/pods"));
                notModelled(api.get("/api/v1/namespaces/NS/status"));
                api.get("/apis/apps/v1").is(404);
              }),
          entry(
              "Other reviews",
              api -> {
                notModelled(
                    api.post("/apis/authorization.k8s.io/v1/selfsubjectrulesreviews", "{}"));
                notModelled(
                    api.post(
                        "/apis/authorization.k8s.io/v1/namespaces/NS/localsubjectaccessreviews",
                        "{}"));
                notModelled(api.post("/apis/authentication.k8s.io/v1/tokenreviews", "{}"));
              }),
          entry(
              "Restricted tokens",
              api -> {
                api.post(api.accounts(), ROLE).is(201);
                notModelled(api.post(api.accounts() + "/r/token", "{spec: {audiences: [vault]}}"));
                notModelled(
                    api.post(
                        api.accounts() + "/r/token",
                        "{spec: {boundObjectRef: {kind: Pod, name: p}}}"));
              }),
          entry(
              "Lenient JSON patches",
              api -> {
                api.post(api.roles(), "{metadata: {name: r, finalizers: ['a.b/c']}}").is(201);
                for (String operation :
                    List.of(
                        "{op: replace, path: '/metadata/labels', value: {}}",
                        "{op: test, path: '/metadata/labels', value: null}",
                        "{op: remove, path: '/metadata/finalizers/-1'}")) {
                  notModelled(
                      api.send(
                          "PATCH",
                          api.roles() + "/r",
                          "application/json-patch+json",
                          "[" + operation + "]"));
                }
              }),
          entry(
              "Rare selectors",
              api -> {
                notModelled(api.get(api.roles() + "?labelSelector=a%3E0"));
                notModelled(api.get("/api/v1/namespaces?fieldSelector=status.phase%3DActive"));
              }),
          entry(
              "Rare delete options",
              api -> {
                api.post(api.roles(), ROLE).is(201);
                notModelled(api.delete(api.roles() + "?limit=1"));
                notModelled(api.delete(api.roles() + "/r?orphanDependents=true"));
                notModelled(api.delete(api.roles() + "/r", "{orphanDependents: true}"));
                api.get(api.roles() + "/r").is(200);
              }),
          entry(
              "Namespace finalizers",
              api ->
                  notModelled(
                      api.post(
                          "/api/v1/namespaces",
                          "{metadata: {name: n}, spec: {finalizers: ['a.b/c']}}"))),
          entry(
              "Issuer discovery",
              api ->
                  assertThat(
                          api.cluster()
                              .allows(
                                  Identity.ofAccount("a", "b"),
                                  AccessRequest.to("get").onUrl("/openid/v1/jwks")))
                      .isFalse()),
          entry("Other URLs", api -> notModelled(api.get("/openapi/v3"))),
          entry(
              "Server-side apply",
              api -> {
                notModelled(
                    api.send("PATCH", api.roles() + "/r", "application/apply-patch+yaml", ROLE));
                assertThat(
                        api.post(api.roles(), ROLE)
                            .is(201)
                            .at("metadata.managedFields")
                            .isJsonNull())
                    .isTrue();
              }),
          entry(
              "Strategic patch directives",
              api ->
                  notModelled(
                      api.send(
                          "PATCH",
                          api.roles() + "/r",
                          "application/strategic-merge-patch+json",
                          "{'$patch': replace}"))),
          entry(
              "Protobuf and YAML",
              api -> notModelled(api.send("POST", api.roles(), "application/yaml", ROLE))),
          entry(
              "Streamed lists",
              api -> notModelled(api.get(api.roles() + "?watch=true&sendInitialEvents=true"))),
          entry(
              "Garbage collection",
              api -> {
                assertThatThrownBy(
                        () -> api.cluster().startControllers(Controller.GARBAGE_COLLECTION))
                    .isInstanceOf(UnsupportedOperationException.class);
                api.post(
                        api.roles(),
                        "{metadata: {name: r, ownerReferences: [{apiVersion: v1, kind: ServiceAccount, name: gone, uid: u}]}}")
                    .is(201);
                api.get(api.roles() + "/r").is(200);
              }),
          entry(
              "Admission control",
              api -> {
                notModelled(api.post("/api/v1/namespaces/NS/resourcequotas", ROLE));
                notModelled(
                    api.post(
                        "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies", ROLE));
              }),
          entry(
              "Roles of the control plane",
              api ->
                  assertThat(api.get(Api.CLUSTER_ROLES).names())
                      .containsExactly(
                          "admin",
                          "cluster-admin",
                          "edit",
                          "system:aggregate-to-admin",
                          "system:aggregate-to-edit",
                          "system:aggregate-to-view",
                          "system:auth-delegator",
                          "system:basic-user",
                          "system:discovery",
                          "system:public-info-viewer",
                          "view")),
          entry(
              "Lag",
              api -> {
                api.post(
                        api.bindings(),
                        "{metadata: {name: b}, roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: User, name: ann}]}")
                    .is(201);
                assertThat(
                        api.cluster()
                            .allows(
                                Identity.ofUser("ann"),
                                AccessRequest.to("get")
                                    .onResource("", "pods")
                                    .in(api.cluster().namespace())))
                    .isTrue();
              }),
          entry(
              "Expiry",
              api -> {
                api.post(api.accounts(), ROLE).is(201);
                api.post(api.accounts() + "/r/token", "{spec: {expirationSeconds: 600}}")
                    .has("status.expirationTimestamp", "9999-12-31T00:00:00Z");
              }),
          entry(
              "Explanations",
              api ->
                  api.post(
                          "/apis/authorization.k8s.io/v1/subjectaccessreviews",
                          "{spec: {groups: ['system:authenticated'], nonResourceAttributes: {verb: get, path: '/api'}}}")
                      .has("status.allowed", "true")
                      .has("status.reason", "")));

  @TestFactory
  Stream<DynamicTest> limit_holds() {
    return LIMITS.entrySet().stream()
        .map(
            limit ->
                dynamicTest(
                    limit.getKey(),
                    () -> limit.getValue().accept(Api.admin(TestCluster.inMemory()))));
  }

  @Test
  void manual_listsExactlyTheseLimits() throws IOException {
    List<String> listed =
        Files.readAllLines(Path.of("../docs/testing.md")).stream()
            .dropWhile(line -> !line.startsWith("| Not modelled |"))
            .skip(2)
            .takeWhile(line -> line.startsWith("|"))
            .map(row -> Splitter.on('|').trimResults().splitToList(row).get(1))
            .toList();
    assertThat(listed).containsExactlyInAnyOrderElementsOf(LIMITS.keySet());
  }

  private static void notModelled(Api.Answer answer) {
    answer.is(400, "does not model", "@RealCluster");
  }
}
