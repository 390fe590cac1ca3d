package io.github.rbacapply.cli;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import io.github.rbacapply.access.AccessChange;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/** The shapes of {@code -o json}. */
final class Json {
  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

  private final Map<String, Object> fields = new LinkedHashMap<>();

  Json with(String name, @Nullable Object value) {
    if (value != null) {
      fields.put(name, value instanceof Json json ? json.fields : value);
    }
    return this;
  }

  <T> Json withEach(String name, Collection<T> values, Function<T, Json> shape) {
    return with(name, values.stream().map(value -> shape.apply(value).fields).toList());
  }

  @Override
  public String toString() {
    return GSON.toJson(fields);
  }

  /** Returns a {@code v1} List. Canonical YAML is quoted so that any parser reads it alike. */
  static Json of(Bundle bundle) {
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    var items = new ArrayList<Object>();
    new Yaml(new SafeConstructor(options)).loadAll(Manifests.toYaml(bundle)).forEach(items::add);
    return new Json().with("apiVersion", "v1").with("kind", "List").with("items", items);
  }

  static Json of(ObjectKey key) {
    return reference(key.kind(), key.namespace(), key.name());
  }

  static Json of(Subject subject) {
    return reference(subject.type(), subject.namespace(), subject.name());
  }

  static Json of(Rule rule) {
    return new Json()
        .with("verbs", rule.verbs())
        .with("apiGroups", rule.apiGroups())
        .with("resources", rule.resources())
        .with("resourceNames", rule.resourceNames())
        .with("nonResourceURLs", rule.nonResourceUrls());
  }

  static Json of(Finding finding) {
    return new Json()
        .with("severity", word(finding.severity()))
        .with("code", finding.code().id())
        .with("object", finding.key().map(Json::of).orElse(null))
        .with("message", finding.message())
        .with("fix", finding.fix())
        .withEach("rules", finding.rules(), Json::of);
  }

  static Json of(AccessChange change) {
    return new Json()
        .with("subject", of(change.subject()))
        .with("namespace", change.namespace().orElse(null))
        .withEach("rules", change.rules(), Json::of)
        .withEach("unknownRoles", change.unknownRoles(), Json::of)
        .with("exceptIn", change.exceptIn());
  }

  static Json of(Map.Entry<ObjectKey, List<Rule>> role) {
    return new Json()
        .with("object", of(role.getKey()))
        .withEach("rules", role.getValue(), Json::of);
  }

  static Json of(Change change) {
    return new Json()
        .with("object", of(change.key()))
        .with("action", word(change.action()))
        .with("adopts", change.adopts())
        .withEach("addedSubjects", change.addedSubjects(), Json::of)
        .withEach("removedSubjects", change.removedSubjects(), Json::of)
        .withEach("addedRules", change.addedRules(), Json::of)
        .withEach("removedRules", change.removedRules(), Json::of)
        .with("notes", change.notes());
  }

  static Json of(Failure failure) {
    return new Json()
        .with("reason", word(failure.reason()))
        .with("message", Flags.addedTo(failure.message()))
        .with("retryable", failure.isRetryable());
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static Json reference(Enum<?> kind, String namespace, String name) {
    return new Json()
        .with("kind", kind.toString())
        .with("namespace", namespace.isEmpty() ? null : namespace)
        .with("name", name);
  }
}
