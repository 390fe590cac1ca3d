package io.github.rbacapply.testkit.check;

import com.google.common.collect.Sets;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.state.ClusterRbac;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Edits and deletes each object that the operator has made, one at a time, and reports all that
 * stays wrong.
 */
final class Tampering {
  private static final String MARK = "tampering.example.com/mark";
  private static final Subject INTRUDER = Subject.user("intruder");
  private static final Rule STRAY = Rule.onResource("tampering.example.com", "strays", "get");

  private final Stage stage;
  private final FreshStates fresh;
  private final ApiClient admin;
  private final Set<ObjectKey> marked = new HashSet<>();
  private final List<String> failures = new ArrayList<>();

  Tampering(Stage stage, FreshStates fresh) {
    this.stage = stage;
    this.fresh = fresh;
    admin = stage.cluster.admin();
  }

  void run(List<Sample> samples) throws IOException {
    var done = new HashSet<ObjectKey>();
    for (Sample sample : samples) {
      State state = fresh.of(sample);
      if (!done.containsAll(state.written().keySet())) {
        fresh.reach(sample);
        marked.clear();
        // What others made is not the operator's to repair.
        for (RbacObject object : stage.ledger.last().objects()) {
          if (!stage.ledger.base().containsKey(object.key()) && done.add(object.key())) {
            tamperWith(object, state);
          }
        }
      }
    }
    if (done.isEmpty()) {
      stage.failIdle(
          "The operator only edits objects that others made, so there is nothing to tamper with. Leave this scenario out.");
    }
    if (!failures.isEmpty()) {
      throw new AssertionError(String.join("\n\n", failures));
    }
  }

  private void tamperWith(RbacObject object, State state) {
    ObjectKey key = object.key();
    if (object instanceof Binding binding) {
      edit(
          key,
          "Add " + INTRUDER + " to",
          binding.withSubjects(Sets.union(binding.subjects(), Set.of(INTRUDER))),
          "subjects",
          state);
      edit(key, "Remove all subjects from", binding.withSubjects(List.of()), "subjects", state);
    } else if (object instanceof Role role && !role.isAggregated()) {
      edit(
          key,
          "Add a rule to",
          role.withRules(Sets.union(role.rules(), Set.of(STRAY))),
          "rules",
          state);
      edit(key, "Remove all rules from", role.withRules(List.of()), "rules", state);
    } else {
      edit(key, "Leave", object, "", state);
    }
    attempt(
        "Delete " + key + ".",
        state,
        () -> {
          marked.remove(key);
          stage.ledger.remove(ClusterRbac.path(key));
        });
    if (object instanceof Account && !object.metadata().labels().isEmpty()) {
      removeLabels(object);
    }
  }

  /** The same patch adds someone else's label and annotation, which the repair must keep. */
  private void edit(ObjectKey key, String what, RbacObject edited, String field, State state) {
    JsonObject mark = JsonTree.of(MARK, "kept");
    JsonObject patch = JsonTree.of("metadata", JsonTree.of("labels", mark, "annotations", mark));
    if (!field.isEmpty()) {
      patch.add(field, JsonTree.element(JsonTree.items(ObjectWriter.write(edited, ""), field)));
    }
    attempt(
        field.isEmpty()
            ? "Label and annotate " + key + "."
            : what + " " + key + ", and label and annotate it.",
        state,
        () -> {
          if (patch(key, patch)) {
            marked.add(key);
          }
        });
  }

  /**
   * An account has nothing else to edit. Labels grant nothing, but a repair of them needs rights.
   */
  private void removeLabels(RbacObject account) {
    ObjectKey key = account.key();
    stage.recap();
    stage.note("Remove the labels of " + key + ".");
    var labels = new JsonObject();
    account.metadata().labels().keySet().forEach(label -> labels.add(label, JsonNull.INSTANCE));
    if (patch(key, JsonTree.of("metadata", JsonTree.of("labels", labels)))) {
      Predicate<State> repaired =
          now ->
              now.written().containsKey(key)
                  && !now.written().get(key).object().metadata().labels().isEmpty();
      if (!repaired.test(stage.settle(repaired))) {
        var unused =
            patch(
                key,
                JsonTree.of(
                    "metadata",
                    JsonTree.of(
                        "labels", ObjectWriter.metadata(account.metadata()).get("labels"))));
      }
    }
  }

  /** Returns false if the operator has replaced the object by one of another name. */
  private boolean patch(ObjectKey key, JsonObject patch) {
    Clients.Reply reply = Clients.send(admin, "PATCH", ClusterRbac.path(key), patch);
    return reply.code() != 404 && !reply.orThrow("edit " + key).isEmpty();
  }

  private void attempt(String step, State state, Runnable tamper) {
    State before = stage.ledger.last();
    stage.recap();
    stage.note(step);
    tamper.run();
    var problems = new ArrayList<>(stage.await(state));
    for (RbacObject object : stage.ledger.last().objects()) {
      Metadata metadata = object.metadata();
      if (marked.contains(object.key())
          && !(metadata.labels().containsKey(MARK) && metadata.annotations().containsKey(MARK))) {
        problems.add(
            object.key() + " has lost a label or an annotation that someone else put there.");
      }
    }
    if (!problems.isEmpty()) {
      failures.add(stage.story.tell("The operator did not put this right:", problems, List.of()));
      marked.clear();
      before.objects().forEach(stage.ledger::restore);
      var unused = stage.await(state);
    }
  }
}
