package io.github.rbacapply.access;

import static io.github.rbacapply.access.RandomRules.permitted;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.github.rbacapply.model.Rule;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CoverageTest {
  @Test
  void covers_missing_agreeWithTryingEveryRequest() {
    var random = new Random(1);
    int covered = 0;
    for (int i = 0; i < 3000; i++) {
      List<Rule> held = RandomRules.rules(random, 8);
      List<Rule> wanted = List.of(RandomRules.rule(random));
      Set<AccessRequest> lacking = Sets.difference(permitted(wanted), permitted(held));
      List<Rule> missing = Coverage.missing(held, wanted);

      assertThat(Coverage.covers(held, wanted))
          .as("%s covers %s", held, wanted)
          .isEqualTo(lacking.isEmpty());
      assertThat(Sets.difference(lacking, permitted(missing)))
          .as("not listed as missing")
          .isEmpty();
      assertThat(Sets.difference(permitted(missing), permitted(wanted))).as("not wanted").isEmpty();
      assertThat(missing)
          .noneMatch(part -> Collections.disjoint(permitted(List.of(part)), lacking));
      covered += lacking.isEmpty() ? 1 : 0;
    }
    assertThat(covered).isBetween(500, 2500);
  }

  @Test
  void overlap_agreesWithTryingEveryRequest() {
    var random = new Random(2);
    for (int i = 0; i < 3000; i++) {
      Rule one = RandomRules.rule(random);
      Rule other = RandomRules.rule(random);
      assertThat(RuleIndex.overlap(one, other))
          .as("%s and %s", one, other)
          .isEqualTo(!Collections.disjoint(permitted(List.of(one)), permitted(List.of(other))));
    }
  }

  @Test
  void missing_ruleOfBillionsOfCombinations_findsTheOneGap() {
    Set<String> groups = words("g");
    Set<String> resources = words("r");
    Set<String> names = words("n");
    Set<String> get = Set.of("get");
    Rule huge = new Rule(get, groups, resources, names, Set.of());
    List<Rule> allButOne =
        List.of(
            new Rule(get, Sets.difference(groups, Set.of("g7")), resources, names, Set.of()),
            new Rule(get, groups, Sets.difference(resources, Set.of("r8")), names, Set.of()),
            new Rule(get, groups, resources, Sets.difference(names, Set.of("n9")), Set.of()));

    assertThat(Coverage.missing(allButOne, List.of(huge)))
        .containsExactly(Rule.onResource("g7", "r8", "get").named("n9"));
    assertThat(Coverage.covers(List.of(huge), allButOne)).isTrue();
    assertThat(new RuleScopes(ResourceCatalog.builtIn()).partOf(huge, ResourceScope.UNKNOWN))
        .containsExactly(huge);
  }

  private static Set<String> words(String prefix) {
    return IntStream.range(0, 3000).mapToObj(i -> prefix + i).collect(toSet());
  }
}
