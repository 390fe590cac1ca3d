package io.github.rbacapply.internal.testkit.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CondaBackEndTest {
  @TempDir Path folder;

  private CondaBackEnd backEnd() {
    return new CondaBackEnd(
        new Settings(
            Map.of(Settings.VERSION, "1.29.4"),
            Map.of("PATH", folder.toString(), "XDG_CACHE_HOME", folder.toString())));
  }

  /** Writes an installer that notes its arguments, makes the prefix and then runs {@code rest}. */
  private void installer(String rest) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("mamba"),
            "#!/bin/sh\necho \"$@\" >> '" + folder + "/calls'\nmkdir \"$4\" || exit 9\n" + rest);
    assertThat(script.toFile().setExecutable(true)).isTrue();
  }

  @Test
  void install_runsOnceAndThenNeedsNoInstaller() throws IOException {
    assertThat(backEnd().obstacle().orElseThrow()).contains("micromamba, mamba or conda");
    installer("");
    Path prefix = folder.resolve("rbac-apply/kubernetes-1.29.4");

    assertThat(backEnd().install()).isEqualTo(prefix.resolve("bin"));
    Files.delete(folder.resolve("mamba"));

    assertThat(backEnd().obstacle()).isEmpty();
    assertThat(backEnd().install()).isEqualTo(prefix.resolve("bin"));
    assertThat(Files.readAllLines(folder.resolve("calls")))
        .containsExactly(
            "create --yes --prefix "
                + prefix
                + " --override-channels --channel conda-forge kubernetes-server=1.29.4 etcd=3.4.16");
  }

  @Test
  void failedInstall_showsItsOutputAndIsDoneAgainFromScratch() throws IOException {
    installer("echo nothing provides it; exit 3");
    assertThatThrownBy(backEnd()::install)
        .hasMessageContainingAll("status 3", "nothing provides it");

    installer("");
    backEnd().install();
    assertThat(Files.readAllLines(folder.resolve("calls"))).hasSize(2);
  }
}
