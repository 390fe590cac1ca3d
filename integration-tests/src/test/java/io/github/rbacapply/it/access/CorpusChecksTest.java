package io.github.rbacapply.it.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Checks;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Rule;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CorpusChecksTest {
  private static final String BROKEN = "keda-2.16.0-watch-namespaces.yaml";

  private static List<Finding> check(String file) {
    return Checks.run(Corpus.read(file).bundle(), Corpus.catalog(file));
  }

  @Test
  void watchedNamespaces_brokenChart_failsNamingTheResource() {
    assertThat(check(BROKEN))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.severity()).isEqualTo(Finding.Severity.ERROR);
              assertThat(finding.message()).contains("clustercloudeventsources");
              assertThat(finding.rules())
                  .flatMap(Rule::resources)
                  .containsExactly("clustercloudeventsources", "clustercloudeventsources/status");
            });
  }

  @Test
  void otherFiles_haveNoErrorAndOnlyTrueWarnings() throws IOException {
    Map<String, List<Code>> expected =
        Map.of(
            BROKEN,
            List.of(Code.CLUSTER_SCOPED_BEHIND_ROLE_BINDING),
            "ingress-nginx.yaml",
            List.of(Code.CLUSTER_SCOPED_IN_ROLE),
            "vsphere-ccm.yaml",
            List.of(Code.ACCOUNT_ABSENT));
    for (String file : Corpus.files()) {
      assertThat(check(file))
          .as(file)
          .map(Finding::code)
          .isEqualTo(expected.getOrDefault(file, List.of()));
    }
  }

  @Test
  void defaultNamespaceThatSubjectsDoNotFollow_isAnError() {
    Bundle overridden =
        Corpus.read("csi-snapshotter.yaml").bundle().withDefaultNamespace("storage");
    assertThat(Checks.run(overridden)).map(Finding::code).contains(Code.ACCOUNT_NAMESPACE_MISMATCH);
  }
}
