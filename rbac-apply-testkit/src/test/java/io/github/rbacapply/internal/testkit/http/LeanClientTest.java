package io.github.rbacapply.internal.testkit.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.kubernetes.client.openapi.JSON;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okio.Buffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeanClientTest {
  private static final String METADATA =
      "metadata: {name: 'a<é', labels: {a: b}, creationTimestamp: '2020-01-02T03:04:05Z', deletionGracePeriodSeconds: 0}";

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Role                | %s, rules: null
      ClusterRole         | %s, rules: [{verbs: [get]}], aggregationRule: {clusterRoleSelectors: [{}]}
      RoleBindingList     | metadata: {continue: c, remainingItemCount: 2}, items: [{%s, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: u}]}]
      ServiceAccount      | %s, secrets: [{name: s}], automountServiceAccountToken: false
      Namespace           | %s, spec: {finalizers: [kubernetes]}, status: {phase: Active}
      SubjectAccessReview | %s, spec: {user: u, resourceAttributes: {verb: get}}, status: {allowed: false}
      DeleteOptions       | dryRun: [All], preconditions: {uid: u}
      Status              | status: Success, details: {name: r}
      """)
  void models_convertAsInTheOfficialClient(String kind, String fields) throws Exception {
    Class<?> model = Class.forName("io.kubernetes.client.openapi.models.V1" + kind);
    JsonObject body =
        JsonTree.parseOrEmpty("{kind: " + kind + ", " + fields.replace("%s", METADATA) + "}");
    var lean = new LeanClient(new OkHttpClient());
    Object expected = JSON.getGson().fromJson(body, model);

    Object read =
        lean.deserialize(
            Replies.json(new Request.Builder().url("http://stub.invalid").build(), 200, body),
            model);
    var written = new Buffer();
    lean.serialize(expected, "application/json").writeTo(written);

    assertThat(read).isEqualTo(expected);
    // The official client pads a time with a fraction of zeros, which the server drops.
    assertThat(written.readUtf8()).isEqualTo(JSON.serialize(expected).replace(".000000Z", "Z"));
  }
}
