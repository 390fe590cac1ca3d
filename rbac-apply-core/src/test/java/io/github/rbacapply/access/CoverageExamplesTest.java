package io.github.rbacapply.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.github.rbacapply.model.Rule;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Named cases of what {@link CoverageTest} checks at random. */
class CoverageExamplesTest {
  /** Reads "VERBS GROUPS RESOURCES [NAMES]" or "VERBS URLS", each a list with commas. */
  private static Rule rule(String text) {
    List<Set<String>> parts =
        Splitter.on(' ').splitToStream(text).map(part -> Set.of(part.split(","))).toList();
    return parts.size() == 2
        ? new Rule(parts.get(0), Set.of(), Set.of(), Set.of(), parts.get(1))
        : new Rule(
            parts.get(0),
            parts.get(1),
            parts.get(2),
            parts.size() == 4 ? parts.get(3) : Set.of(),
            Set.of());
  }

  private static List<Rule> rules(String text) {
    return Splitter.on("; ")
        .omitEmptyStrings()
        .splitToStream(text)
        .map(CoverageExamplesTest::rule)
        .toList();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                    | held                   | wanted             | missing        | overlap
      regrouped                 | get g a; get g b       | get g a,b          | ''             | true
      one verb lacking          | get g a                | get,list g a       | list g a       | true
      several lacking           | get g a; list g b,c    | get g a,b,d        | get g b; get g d | true
      other verb                | get g a                | list g a           | list g a       | false
      other group               | get g a                | get h a            | get h a        | false
      other resource            | get g a                | get g b            | get g b        | false
      stars cover anything      | * * *                  | get g a/log n      | ''             | true
      a star is wanted whole    | get g a                | * * *              | * * *          | true
      any resource's log        | get g */log            | get g a/log,a      | get g a        | true
      no names means every name | get g a                | get g a n          | ''             | true
      a name is not every name  | get g a n              | get g a            | get g a        | true
      some names                | get g a n              | get g a n,m        | get g a m      | true
      a star is only a name     | get g a *              | get g a n          | get g a n      | false
      a URL prefix              | get /a/*               | get /a/b,/b        | get /b         | true
      repeated stars            | get /a**               | get /a*            | ''             | true
      a URL without a star      | get /a                 | get /a/b           | get /a/b       | false
      a wider URL               | get /a/b               | get /a*            | get /a*        | true
      resources are not URLs    | * * *                  | get /a             | get /a         | false
      """)
  void missing_covers_overlap(
      String name, String held, String wanted, String missing, boolean overlap) {
    assertThat(Coverage.missing(rules(held), rules(wanted)))
        .containsExactlyInAnyOrderElementsOf(rules(missing));
    assertThat(Coverage.covers(rules(held), rules(wanted))).isEqualTo(missing.isEmpty());
    assertThat(RuleIndex.overlap(rules(held).get(0), rule(wanted))).isEqualTo(overlap);
  }

  @Test
  void amongManyRules_aRareValueIsFound() {
    List<Rule> held = IntStream.range(0, 200).mapToObj(i -> rule("get g r" + i)).toList();
    assertThat(Coverage.missing(held, rules("get g r7,r199,r200")))
        .containsExactly(rule("get g r200"));
  }

  @Test
  void missing_ruleWithResourcesAndUrls_isOnlyThePartNotHeld() {
    Rule pods = Rule.onResource("", "pods", "get");
    Rule metrics = Rule.onUrl("/metrics", "get");
    var mixed = new Rule(Set.of("get"), Set.of(""), Set.of("pods"), Set.of(), Set.of("/metrics"));

    assertThat(Coverage.missing(List.of(pods), List.of(mixed))).containsExactly(metrics);
    assertThat(Coverage.missing(List.of(metrics), List.of(mixed))).containsExactly(pods);
    assertThat(Coverage.missing(List.of(pods, metrics), List.of(mixed))).isEmpty();
  }
}
