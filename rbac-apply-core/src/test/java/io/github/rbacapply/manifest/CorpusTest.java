package io.github.rbacapply.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.rbacapply.access.ResourceScope;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorpusTest {
  private static Manifests read(String file) {
    String folder = System.getProperty("rbacapply.corpus");
    assumeTrue(folder != null, "rbacapply.corpus is not set");
    return Manifests.read(Path.of(folder, file + ".yaml"));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      textBlock =
          """
      # file,                       ours, others, warnings
      csi-snapshotter,              5,    0,      0
      ingress-nginx,                10,   9,      0
      k3s-ccm,                      2,    0,      1
      keda-2.16.0-cluster-wide,     15,   14,     0
      keda-2.16.0-watch-namespaces, 17,   14,     0
      keda-2.17.1-watch-namespaces, 17,   14,     0
      knative-serving,              16,   0,      0
      kube-libsonnet-json,          3,    17,     0
      kube-prometheus,              11,   0,      0
      kube-router,                  3,    2,      1
      metrics-server,               6,    0,      0
      snapshot-controller,          5,    0,      0
      tekton-triggers,              20,   0,      0
      vsphere-ccm,                  3,    0,      0
      """)
  void read_realManifest_countsEveryObjectAndRoundTrips(
      String file, int ours, int others, int warnings) {
    Manifests manifests = read(file);

    assertThat(manifests.bundle().objects()).hasSize(ours);
    assertThat(manifests.passedOver().values().stream().mapToInt(count -> count).sum())
        .isEqualTo(others);
    assertThat(manifests.warnings()).hasSize(warnings);
    Manifests written = Manifests.parse(Manifests.toYaml(manifests.bundle()));
    assertThat(written.bundle()).isEqualTo(manifests.bundle());
    assertThat(written.warnings()).isEmpty();
  }

  @Test
  void catalog_keda_comesFromItsDefinitions() {
    var catalog = read("keda-2.16.0-cluster-wide").catalog();
    assertThat(catalog.scopeOf("eventing.keda.sh", "clustercloudeventsources"))
        .isEqualTo(ResourceScope.CLUSTER);
    assertThat(catalog.scopeOf("keda.sh", "scaledobjects")).isEqualTo(ResourceScope.NAMESPACED);
  }
}
