package consumer;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One of the other projects, running on its own class path. */
record Program(String project, Process process) implements AutoCloseable {
  static Program start(String project, String kubeconfig, String... args) throws IOException {
    Path target = Path.of("..", project, "target");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var command = new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    String libraries = Files.readString(target.resolve("classpath"));
    command.addAll(
        project.startsWith("quarkus")
            ? List.of("-jar", target.resolve("quarkus-app/quarkus-run.jar").toString())
            : List.of(
                "-cp", target.resolve("classes") + File.pathSeparator + libraries, "consumer.Main"));
    command.addAll(List.of(args));
    var builder = new ProcessBuilder(command);
    Path file = Files.writeString(target.resolve("kubeconfig"), kubeconfig);
    builder.environment().clear();
    builder.environment().put("KUBECONFIG", file.toAbsolutePath().toString());
    builder.redirectErrorStream(true).redirectOutput(target.resolve("log").toFile());
    return new Program(project, builder.start());
  }

  String output() throws IOException {
    return project + ":\n" + Files.readString(Path.of("..", project, "target", "log"));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
