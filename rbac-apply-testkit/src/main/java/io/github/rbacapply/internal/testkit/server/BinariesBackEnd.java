package io.github.rbacapply.internal.testkit.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Runs the binaries in {@code KUBEBUILDER_ASSETS}. */
record BinariesBackEnd(Settings settings) implements BackEnd {
  private static final String VARIABLE = "KUBEBUILDER_ASSETS";

  @Override
  public String name() {
    return "binaries";
  }

  @Override
  public Optional<String> obstacle() {
    return settings.variable(VARIABLE).isPresent()
        ? Optional.empty()
        : Optional.of("set " + VARIABLE + " to a folder that holds kube-apiserver and etcd");
  }

  @Override
  public Server start() throws IOException {
    return LocalServer.start(
        Path.of(settings.variable(VARIABLE).orElseThrow()),
        LocalServer.Flags.BARE,
        settings.startupTimeout());
  }
}
