package io.github.rbacapply.testkit.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.testkit.Api;
import io.github.rbacapply.testkit.TestCluster;
import java.io.IOException;
import java.util.List;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options of requests, and the less used fields of metadata. */
interface OptionsContract {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      ownerReferences: [{apiVersion: 'a/b/c', kind: K, name: x, uid: u}] | 422 | version must not be empty
      ownerReferences: [{apiVersion: 'a/', kind: K, name: x, uid: u}]    | 422 | version must not be empty
      ownerReferences: [{apiVersion: v1, kind: Event, name: x, uid: u}]  | 422 | disallowed from being an owner
      generateName: 'a/b'                                                | 422 | metadata.generateName
      generation: -1                                                     | 422 | metadata.generation
      creationTimestamp: x                                               | 400 | cannot be handled
      """)
  default void badMetadata_isRefused(String field, int code, String message, TestCluster cluster) {
    var api = Api.admin(cluster);
    for (String path : List.of(api.roles(), api.accounts())) {
      api.post(path, "{metadata: {name: r, " + field + "}}").is(code, message);
    }
  }

  @Test
  default void generateName_mayEndInADash_andGenerationIsKept(TestCluster cluster) {
    var api = Api.admin(cluster);
    api.post(api.accounts(), "{metadata: {generateName: a-}}").is(201);
    api.post(api.accounts(), "{metadata: {name: a, generateName: A_}}").is(422, "generateName");
    api.post(api.roles(), "{metadata: {name: r, generation: 3}}").has("metadata.generation", "3");
    api.put(api.roles() + "/r", "{metadata: {name: r, generation: -1}}")
        .has("metadata.generation", "3");
  }

  @Test
  default void badWriteOptions_areRefused(TestCluster cluster) {
    var api = Api.admin(cluster);
    String role = "{metadata: {name: r}}";
    api.post(api.roles() + "?fieldValidation=strict", role).is(422, "fieldValidation");
    api.post(api.roles() + "?fieldManager=" + "x".repeat(129), role).is(422, "fieldManager");
    api.post(api.roles() + "?fieldManager=a%09b", role).is(422, "fieldManager");
    api.post(api.roles() + "?fieldValidation=Warn&fieldManager=a%20b", role).is(201);
    api.patch(api.roles() + "/r?force=true", "{}").is(422, "non-apply patch");
    api.patch(api.roles() + "/r?force=false", "{}").is(422, "non-apply patch");
  }

  @ParameterizedTest
  @CsvSource({"Strict, 400", "Warn, 201"})
  default void repeatedField_isReported(String validation, int code, TestCluster cluster)
      throws IOException {
    var api = Api.admin(cluster);
    var body =
        RequestBody.create(
            "{\"metadata\":{\"name\":\"r\",\"name\":\"r\"}}".getBytes(UTF_8),
            MediaType.get("application/json"));
    var request =
        Clients.request(api.client(), api.roles() + "?fieldValidation=" + validation)
            .post(body)
            .build();
    try (Response response = api.client().getHttpClient().newCall(request).execute()) {
      assertThat(response.code()).isEqualTo(code);
      assertThat(response.header("Warning") + response.body().string())
          .contains("duplicate field \\\"metadata.name\\\"");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "resourceVersionMatch=Exact, 422",
    "resourceVersionMatch=Exact&resourceVersion=0, 422",
    "resourceVersionMatch=Foo&resourceVersion=1, 422",
    "resourceVersionMatch=NotOlderThan&resourceVersion=1&continue=x, 422",
    "resourceVersionMatch=NotOlderThan&resourceVersion=1&watch=true&timeoutSeconds=1, 422",
    "resourceVersionMatch=NotOlderThan&resourceVersion=0, 200",
    "timeoutSeconds=x, 400"
  })
  default void listOptions_areChecked(String query, int code, TestCluster cluster) {
    var api = Api.admin(cluster);
    api.get(api.roles() + "?" + query).is(code);
  }

  @Test
  default void list_atAVersion(TestCluster cluster) {
    var api = Api.admin(cluster);
    String version = api.post(api.roles(), "{metadata: {name: a}}").version();
    String latest = api.post(api.roles(), "{metadata: {name: b}}").version();
    String at = api.roles() + "?resourceVersion=";
    assertThat(api.get(at + version + "&resourceVersionMatch=Exact").names()).containsExactly("a");
    assertThat(api.get(at + version + "&limit=5").names()).containsExactly("a");
    assertThat(api.get(at + latest).names()).containsExactly("a", "b");
    String next = "&continue=" + api.get(api.roles() + "?limit=1").text("metadata.continue");
    api.get(at + latest + next).is(400, "not allowed when using continue");
    assertThat(api.get(at + "0" + next).names()).containsExactly("b");
    // Its code differs between versions of the server.
    assertThat(api.get(at + "abc").code()).isIn(400, 500);
  }

  @Test
  default void shortTokenAndNamedReview_areRefused(TestCluster cluster) {
    var api = Api.admin(cluster);
    api.post(api.accounts(), "{metadata: {name: a}}").is(201);
    api.post(api.accounts() + "/a/token", "{spec: {expirationSeconds: 599}}")
        .is(422, "less than 10 minutes");
    api.post(
            "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
            "{metadata: {name: x}, spec: {resourceAttributes: {verb: get, resource: pods}}}")
        .is(422, "must be empty");
  }
}
