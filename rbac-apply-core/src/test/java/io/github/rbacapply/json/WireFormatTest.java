package io.github.rbacapply.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.model.Kind;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Objects as the server spells them, and the patches between them. */
class WireFormatTest {
  private static final String RBAC = "'apiVersion':'rbac.authorization.k8s.io/v1',";
  private static final String ROLE_REF =
      "'roleRef':{'apiGroup':'rbac.authorization.k8s.io','kind':'Role','name':'r'}";

  private static JsonObject json(String text) {
    return Json.parseObject(text.replace('\'', '"'));
  }

  static Stream<Arguments> stored() {
    return Stream.of(
        arguments(
            Kind.SERVICE_ACCOUNT,
            """
            {'apiVersion':'v1','kind':'ServiceAccount','metadata':{'name':'a','namespace':'ns'},
             'automountServiceAccountToken':false,'secrets':[{'name':'s'},{'name':'t','namespace':'far'}],
             'imagePullSecrets':[{'name':'p'}]}"""),
        arguments(
            Kind.CLUSTER_ROLE,
            "{"
                + RBAC
                + """
            'kind':'ClusterRole','metadata':{'name':'r','labels':{'k':'v'},'annotations':{'j':'w'},
             'ownerReferences':[{'apiVersion':'v1','kind':'Node','name':'n','uid':'1','controller':true,
              'blockOwnerDeletion':true}]},
             'rules':[{'apiGroups':[''],'resources':['pods'],'resourceNames':['p'],'verbs':['get']},
              {'nonResourceURLs':['/metrics'],'verbs':['get']}],
             'aggregationRule':{'clusterRoleSelectors':[{'matchLabels':{'k':'v'},
              'matchExpressions':[{'key':'j','operator':'In','values':['w']}]}]}}"""),
        arguments(
            Kind.ROLE_BINDING,
            "{"
                + RBAC
                + ROLE_REF
                + """
            ,'kind':'RoleBinding','metadata':{'name':'b','namespace':'ns'},'future':{'x':1},
             'subjects':[{'kind':'ServiceAccount','namespace':'ns','name':'a'},
              {'apiGroup':'rbac.authorization.k8s.io','kind':'User','name':'ann'}]}"""));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("stored")
  void readThenWrite_losesNothing(Kind kind, String text) {
    var stored = ObjectReader.read(kind, json(text));
    assertThat(ObjectWriter.write(stored.object(), stored.unmodelled())).isEqualTo(json(text));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      roleRef.kind is "Pod"         | ROLE_BINDING | {'roleRef':{'kind':'Pod'}}
      roleRef.apiGroup is "apps"    | ROLE_BINDING | {'roleRef':{'kind':'Role','apiGroup':'apps'}}
      a subject's kind is "user"    | ROLE_BINDING | {'roleRef':{'kind':'Role'},'subjects':[{'kind':'user'}]}
      a subject's apiGroup is "x"   | ROLE_BINDING | {'roleRef':{'kind':'Role'},'subjects':[{'kind':'User','apiGroup':'x'}]}
      aggregationRule has no select | CLUSTER_ROLE | {'aggregationRule':{}}
      expected a list in rules      | CLUSTER_ROLE | {'rules':{}}
      """)
  void read_whatNoServerStores_isRefused(String cause, Kind kind, String text) {
    assertThatThrownBy(() -> ObjectReader.read(kind, json(text)))
        .isInstanceOf(JsonParseException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{a:1}",
        "{} {}",
        "[]",
        "",
        "{\"a\":TRUE}",
        "{\"a\":truE}",
        "{\"a\":\"\t\"}",
        "{\"a\":\"\\'\"}",
        "{\"a\":\"\\\n\"}",
        "{\"a\":\"\\u12x4\"}",
        "{\"a\":[1,,2]}"
      })
  void parse_isStrict(String text) {
    assertThatThrownBy(() -> Json.parseObject(text)).isInstanceOf(JsonParseException.class);
  }

  @Test
  void parse_takesEveryEscapeAndExponent_butNoDeepNesting() {
    assertThat(
            Json.parseObject("{\"A\\\\\":\"\\\"\\/\\b\\f\\n\\r\\t\\u00Eb[\",\"b\":1E2}")
                .asMap()
                .entrySet())
        .map(entry -> entry.getKey() + entry.getValue().getAsString())
        .containsExactly("A\\\"/\b\f\n\r\të[", "b1E2");
    assertThatThrownBy(() -> Json.parseObject("{\"a\":" + "[".repeat(255) + "]".repeat(255) + "}"))
        .hasMessageContaining("too deep");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      # case | kind | actual | result | patch
      carries the version that was read | ROLE | {'metadata':{'resourceVersion':'7'}} | {} | {'metadata':{'resourceVersion':'7'}}
      names only the labels that differ | ROLE | {'metadata':{'labels':{'a':'1','b':'1'}}} | {'metadata':{'labels':{'a':'1','c':'1'}}} | {'metadata':{'labels':{'b':null,'c':'1'}}}
      turns aggregation off | CLUSTER_ROLE | {'aggregationRule':{'clusterRoleSelectors':[{}]}} | {} | {'metadata':{},'aggregationRule':null}
      stores a repeated subject once | ROLE_BINDING | {'roleRef':{'kind':'Role'},'subjects':[{'kind':'ServiceAccount','name':'a'},{'kind':'ServiceAccount','name':'a'}]} | {'roleRef':{'kind':'Role'},'subjects':[{'kind':'ServiceAccount','name':'a'}]} | {'metadata':{},'subjects':[{'kind':'ServiceAccount','name':'a'}]}
      """)
  void patch(String name, Kind kind, String actual, String result, String patch) {
    assertThat(
            MergePatch.between(
                ObjectReader.read(kind, json(actual)),
                ObjectReader.read(kind, json(result)).object()))
        .isEqualTo(json(patch));
  }
}
