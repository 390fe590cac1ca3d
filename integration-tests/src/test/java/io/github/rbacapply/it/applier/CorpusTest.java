package io.github.rbacapply.it.applier;

import static io.github.rbacapply.it.PlainRequests.collection;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.it.access.Corpus;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.Controller;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.yaml.snakeyaml.Yaml;

/** Real manifests, compared with the same files created as written by a reader that is not ours. */
class CorpusTest extends ServerTest {
  private record Question(Identity who, AccessRequest request) {}

  @TestFactory
  Stream<DynamicTest> grantsWhatTheFileGrants_andWritesOnce() throws IOException {
    List<String> files = Corpus.files();
    cluster.startControllers(Controller.AGGREGATION);
    return files.stream().map(file -> DynamicTest.dynamicTest(file, () -> check(file)));
  }

  private void check(String file) {
    List<Stored> written = createAsWritten(file);
    List<Question> questions = questions(written.stream().map(Stored::object).toList());
    Set<Question> expected = allowed(questions, written.stream().map(Stored::key).toList());
    assertThat(expected).isNotEmpty().hasSizeLessThan(questions.size());

    Bundle bundle = Corpus.bundle(file);
    assertThat(bundle.objects()).hasSameSizeAs(written);
    assertIdempotent(admin(), bundle);
    // Aggregates first, or the controller may create them again as their parts go.
    written.stream()
        .sorted(
            Comparator.comparing(
                stored -> !(stored.object() instanceof Role role && role.isAggregated())))
        .forEach(stored -> delete(stored.key()));

    RbacApplier applier = admin().ownedBy(owner);
    try {
      assertThat(succeeds(applier.apply(bundle)).outcomes())
          .allMatch(outcome -> outcome.status() == Outcome.Status.CREATED);
      assertThat(allowed(questions, written.stream().map(Stored::key).toList()))
          .isEqualTo(expected);
      assertIdempotent(applier, bundle);
    } finally {
      succeeds(applier.deleteAll());
    }
  }

  private List<Stored> createAsWritten(String file) {
    var stored = new ArrayList<Stored>();
    for (Object document : new Yaml().loadAll(Corpus.text(file))) {
      if (document != null) {
        JsonObject json = new Gson().toJsonTree(document).getAsJsonObject();
        for (JsonObject object : json.has("items") ? Json.objects(json, "items") : List.of(json)) {
          Kind.parse(Json.string(object, "kind"))
              .ifPresent(
                  kind -> {
                    String given = Json.string(Json.object(object, "metadata"), "namespace");
                    String namespace =
                        !kind.isNamespaced() ? "" : given.isEmpty() ? "default" : given;
                    if (!namespace.isEmpty()) {
                      cluster.createNamespace(namespace);
                    }
                    stored.add(
                        ObjectReader.read(
                            kind, send("POST", collection(kind, namespace), object.toString())));
                  });
        }
      }
    }
    return stored;
  }

  /**
   * Asks each subject about a sample of every rule in the file, in the places that the file binds
   * in and one other.
   */
  private List<Question> questions(List<RbacObject> objects) {
    var random = new Random(1);
    var rules =
        new ArrayList<>(
            List.of(
                Rule.onResource("", "configmaps", "get")
                    .named("extension-apiserver-authentication"),
                Rule.onResource("authentication.k8s.io", "tokenreviews", "create"),
                Rule.onResource("", "nodes", "escalate")));
    var subjects = new LinkedHashSet<Subject>();
    var places = new TreeSet<>(Set.of(ns));
    for (RbacObject object : objects) {
      if (object instanceof Role role) {
        rules.addAll(role.rules());
      } else if (object instanceof Binding binding) {
        subjects.addAll(binding.subjects());
        places.add(binding.key().namespace());
      }
    }
    Function<Set<String>, String> any =
        values -> values.isEmpty() ? "" : Iterables.get(values, random.nextInt(values.size()));
    var questions = new ArrayList<Question>();
    for (Rule rule : rules) {
      String group = any.apply(rule.apiGroups());
      String resource =
          rule.nonResourceUrls().isEmpty()
              ? any.apply(rule.resources())
              : any.apply(rule.nonResourceUrls());
      for (Subject subject : subjects) {
        for (String place : resource.startsWith("/") ? Set.of("") : places) {
          AccessRequest.Verb verb = AccessRequest.to(any.apply(rule.verbs()));
          questions.add(
              new Question(
                  Identity.of(subject),
                  rule.nonResourceUrls().isEmpty()
                      ? verb.onResource(group, resource)
                          .in(place)
                          .named(any.apply(rule.resourceNames()))
                      : verb.onUrl(resource)));
        }
      }
    }
    return questions;
  }

  private Set<Question> allowed(List<Question> questions, List<ObjectKey> keys) {
    await(
        () -> {
          List<Role> roles =
              list(Kind.CLUSTER_ROLE, "").stream().map(stored -> (Role) stored.object()).toList();
          return roles.stream()
              .filter(role -> keys.contains(role.key()))
              .allMatch(
                  role ->
                      roles.stream()
                          .filter(role::aggregates)
                          .allMatch(part -> Coverage.covers(role.rules(), part.rules())));
        },
        "aggregation");
    settle();
    return questions.parallelStream()
        .filter(ask -> cluster.allows(ask.who(), ask.request()))
        .collect(toSet());
  }
}
