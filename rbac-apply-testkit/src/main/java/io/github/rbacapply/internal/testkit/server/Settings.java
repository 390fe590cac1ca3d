package io.github.rbacapply.internal.testkit.server;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * What the user asked for, and what the machine offers.
 *
 * @param properties the system properties
 * @param environment the environment variables
 */
public record Settings(Map<String, String> properties, Map<String, String> environment) {
  static final String BACK_END = "rbacapply.cluster";
  static final String VERSION = "rbacapply.kubernetes.version";
  static final String KUBECONFIG = "rbacapply.kubeconfig";
  static final String K3S_IMAGE = "rbacapply.k3s.image";
  static final String STARTUP_SECONDS = "rbacapply.startup.seconds";
  static final String DEFAULT_VERSION = "1.34.3";

  /** Returns the settings of this JVM. */
  public static Settings current() {
    return new Settings(Maps.fromProperties(System.getProperties()), System.getenv());
  }

  Optional<String> property(String name) {
    return Optional.ofNullable(properties.get(name)).filter(value -> !value.isBlank());
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  String version() {
    String version = property(VERSION).orElse(DEFAULT_VERSION);
    checkArgument(
        version.matches("\\d+\\.\\d+\\.\\d+"),
        "-D%s=%s is not a Kubernetes version. Give three numbers, such as %s.",
        VERSION,
        version,
        DEFAULT_VERSION);
    return version;
  }

  Duration startupTimeout() {
    String seconds = property(STARTUP_SECONDS).orElse("120");
    checkArgument(
        seconds.matches("[1-9]\\d{0,5}"),
        "-D%s=%s is not a time to wait. Give whole seconds, such as 300.",
        STARTUP_SECONDS,
        seconds);
    return Duration.ofSeconds(Integer.parseInt(seconds));
  }

  Path home() {
    return Path.of(property("user.home").orElse("."));
  }

  Path cacheFolder() {
    String usual = property("os.name").orElse("").startsWith("Mac") ? "Library/Caches" : ".cache";
    return variable("XDG_CACHE_HOME")
        .map(Path::of)
        .orElse(home().resolve(usual))
        .resolve("rbac-apply");
  }

  Optional<Path> onPath(String program) {
    return Splitter.on(java.io.File.pathSeparatorChar)
        .omitEmptyStrings()
        .splitToList(variable("PATH").orElse(""))
        .stream()
        .map(folder -> Path.of(folder, program))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }
}
