package io.github.rbacapply.cli;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Owner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "delete", description = "Remove all that --owner owns.", sortOptions = false)
final class DeleteCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = "--owner",
      required = true,
      paramLabel = PolicyOptions.OWNER_LABEL,
      description = "The owner that was given to apply.")
  String owner = "";

  @Option(
      names = "--take-over",
      description = "Also remove the objects in -f, even if they have no record.")
  boolean takeOver;

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "With --take-over: manifests, as for apply. Repeatable.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "The namespace of the objects in -f that name none.")
  @Nullable String namespace;

  @Option(
      names = "--subjects",
      paramLabel = "MODE",
      description = "With shared, a binding in -f loses only the subjects that it lists there.")
  SubjectMode subjects = SubjectMode.EXACT;

  @Option(
      names = "--take-over-labels",
      paramLabel = "SELECTOR",
      description = PolicyOptions.TAKE_OVER_LABELS)
  @Nullable String takeOverLabels;

  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin OutputOptions output = new OutputOptions();

  DeleteCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Owner leaving = PolicyOptions.parseOwner(owner);
    Policy policy = LabelSelectors.takingOver(takeOverLabels).with(subjects).ownedBy(leaving);
    Bundle named = named();
    RbacApplier applier =
        cluster.applier(cluster.connect(terminal).get()).listener(new Progress(terminal)).build();
    return new Results(terminal, output, List.of())
        .print(applier.withPolicy(defaults -> policy).deleteAllIncluding(named));
  }

  private Bundle named() {
    if (takeOver == files.isEmpty()) {
      throw new InvalidInputException(
          "--take-over removes the objects in -f, so each needs the other. Give both, or neither.");
    }
    var input = new InputOptions();
    input.files = files;
    input.namespace = namespace;
    return takeOver ? input.load(terminal).bundle() : Bundle.of();
  }
}
