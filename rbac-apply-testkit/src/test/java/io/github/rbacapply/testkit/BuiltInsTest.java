package io.github.rbacapply.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@RealCluster
class BuiltInsTest {
  @ParameterizedTest
  @ValueSource(strings = {"/clusterroles", "/clusterrolebindings", "/namespaces/kube-system/roles"})
  void inMemoryBuiltIns_areThoseOfTheRealServer(String collection, TestCluster cluster) {
    var real = Api.admin(cluster);
    var fake = Api.admin(TestCluster.inMemory());
    assumeTrue(
        real.get("/version").text("minor").startsWith("34"), "The in-memory cluster follows 1.34");
    List<String> names = fake.get(Api.RBAC + collection).names();

    assertThat(names).isNotEmpty();
    for (String name : names) {
      var expected = real.get(Api.RBAC + collection + "/" + name).is(200);
      var actual = fake.get(Api.RBAC + collection + "/" + name);
      String rules = expected.body().has("aggregationRule") ? "aggregationRule" : "rules";
      for (String field :
          List.of("metadata.labels", "metadata.annotations", "roleRef", "subjects", rules)) {
        assertThat(actual.at(field)).as("%s of %s", field, name).isEqualTo(expected.at(field));
      }
    }
  }
}
