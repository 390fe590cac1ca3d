package io.github.rbacapply.access;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Rule;
import java.net.URL;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rules, indexed by the values that they match.
 *
 * <p>A rule is never expanded into all its combinations. The values of each field are grouped by
 * which held rules match them, and each group is decided once.
 */
@Internal
public final class RuleIndex {
  private static final String ANY = "*";
  private static final List<Field> RESOURCE_FIELDS =
      List.of(Field.GROUP, Field.RESOURCE, Field.NAME, Field.VERB);
  private static final List<Field> URL_FIELDS = List.of(Field.URL, Field.VERB);

  private final List<Rule> held;
  private final Set<Rule> heldAsWritten;
  private final Map<Field, Map<String, List<Integer>>> rulesByValue = new EnumMap<>(Field.class);
  private final BitSet rulesForEveryName = new BitSet();

  // Only for values that many rules share, such as "get": a set for every value could take
  // gigabytes.
  private final Table<Field, String, BitSet> rulesByCommonValue = HashBasedTable.create();

  private enum Field {
    GROUP,
    RESOURCE,
    NAME,
    VERB,
    URL
  }

  public RuleIndex(Collection<Rule> rules) {
    heldAsWritten = ImmutableSet.copyOf(rules);
    held = List.copyOf(heldAsWritten);
    for (int i = 0; i < held.size(); i++) {
      for (Field field : Field.values()) {
        var byValue = rulesByValue.computeIfAbsent(field, unused -> new HashMap<>());
        for (String value : values(held.get(i), field)) {
          String pattern = field == Field.URL ? withOneStar(value) : value;
          byValue.computeIfAbsent(pattern, unused -> new ArrayList<>()).add(i);
        }
      }
      if (held.get(i).resourceNames().isEmpty()) {
        rulesForEveryName.set(i);
      }
    }
  }

  /** Returns whether some request is permitted by both rules. */
  public static boolean overlap(Rule one, Rule other) {
    if (!meet(one.verbs(), other.verbs())) {
      return false;
    }
    boolean names =
        one.resourceNames().isEmpty()
            || other.resourceNames().isEmpty()
            || !Collections.disjoint(one.resourceNames(), other.resourceNames());
    return (names && meet(one.apiGroups(), other.apiGroups()) && meet(one, other, Field.RESOURCE))
        || meet(one, other, Field.URL);
  }

  /** Returns rules that permit exactly what both lists do. */
  public static List<Rule> intersection(Collection<Rule> some, Collection<Rule> others) {
    var index = new RuleIndex(others);
    var both = new ArrayList<Rule>();
    for (Rule rule : some) {
      if (index.uncovered(List.of(rule)).findAny().isEmpty()) {
        both.add(rule);
      } else {
        others.stream()
            .filter(other -> overlap(rule, other))
            .forEach(other -> both.add(intersection(rule, other)));
      }
    }
    return both;
  }

  private static Rule intersection(Rule one, Rule other) {
    Rule both = one;
    for (Field field : Field.values()) {
      Set<String> ours = values(one, field);
      Set<String> theirs = values(other, field);
      boolean anyName = field == Field.NAME && (ours.isEmpty() || theirs.isEmpty());
      both =
          with(
              both,
              field,
              anyName
                  ? Sets.union(ours, theirs)
                  : Sets.union(matchedBy(theirs, ours, field), matchedBy(ours, theirs, field)));
    }
    return both;
  }

  private static Set<String> matchedBy(Set<String> held, Set<String> values, Field field) {
    Set<String> patterns =
        field == Field.URL ? held.stream().map(RuleIndex::withOneStar).collect(toSet()) : held;
    return Sets.filter(values, value -> !Collections.disjoint(patterns, patternsFor(field, value)));
  }

  private static boolean meet(Set<String> one, Set<String> other) {
    return one.contains(ANY) || other.contains(ANY) || !Collections.disjoint(one, other);
  }

  private static boolean meet(Rule one, Rule other, Field field) {
    return matchesAny(one, other, field) || matchesAny(other, one, field);
  }

  private static boolean matchesAny(Rule holder, Rule wanted, Field field) {
    return !matchedBy(values(holder, field), values(wanted, field), field).isEmpty();
  }

  /** Returns the parts of {@code wanted} that the held rules do not permit. */
  Stream<Rule> uncovered(Collection<Rule> wanted) {
    return wanted.stream()
        .filter(rule -> !heldAsWritten.contains(rule))
        .flatMap(RuleIndex::resourcesAndUrls)
        .flatMap(
            rule -> {
              var all = new BitSet();
              all.set(0, held.size());
              var parts = new ArrayList<Rule>();
              var fields = rule.nonResourceUrls().isEmpty() ? RESOURCE_FIELDS : URL_FIELDS;
              collect(rule, fields, all, Maps.toMap(fields, field -> matches(rule, field)), parts);
              return parts.stream();
            });
  }

  /** The authorizer matches a rule's resources and its URLs apart, so each is held or not alone. */
  private static Stream<Rule> resourcesAndUrls(Rule rule) {
    if (rule.nonResourceUrls().isEmpty() || rule.resources().isEmpty()) {
      return Stream.of(rule);
    }
    return Stream.of(
        with(rule, Field.URL, Set.of()),
        new Rule(rule.verbs(), Set.of(), Set.of(), Set.of(), rule.nonResourceUrls()));
  }

  /** Groups one field's values by the held rules that match them. */
  private Map<BitSet, Set<String>> matches(Rule rule, Field field) {
    var groups = new LinkedHashMap<BitSet, Set<String>>();
    if (field == Field.NAME && rule.resourceNames().isEmpty()) {
      return Map.of(rulesForEveryName, Set.of());
    }

    for (String value : values(rule, field)) {
      var matching = new BitSet();
      if (field == Field.NAME) {
        matching.or(rulesForEveryName);
      }
      patternsFor(field, value).forEach(pattern -> addRulesWith(field, pattern, matching));
      groups.computeIfAbsent(matching, unused -> new TreeSet<>()).add(value);
    }
    return groups;
  }

  private void addRulesWith(Field field, String value, BitSet matching) {
    List<Integer> rules = rulesByValue.getOrDefault(field, Map.of()).getOrDefault(value, List.of());
    if (rules.size() <= held.size() / Long.SIZE) {
      rules.forEach(matching::set);
      return;
    }
    BitSet common = rulesByCommonValue.get(field, value);
    if (common == null) {
      common = new BitSet();
      rules.forEach(common::set);
      rulesByCommonValue.put(field, value, common);
    }
    matching.or(common);
  }

  private static void collect(
      Rule part,
      List<Field> fields,
      BitSet candidates,
      Map<Field, Map<BitSet, Set<String>>> matches,
      List<Rule> uncovered) {
    if (candidates.isEmpty()) {
      uncovered.add(part);
      return;
    }
    if (fields.isEmpty()) {
      return;
    }
    var groups = new LinkedHashMap<BitSet, Set<String>>();
    Field field = fields.get(0);
    for (var match : matches.getOrDefault(field, Map.of()).entrySet()) {
      var remaining = (BitSet) match.getKey().clone();
      remaining.and(candidates);
      groups.computeIfAbsent(remaining, unused -> new HashSet<>()).addAll(match.getValue());
    }
    List<Field> rest = fields.subList(1, fields.size());
    groups.forEach(
        (remaining, values) ->
            collect(with(part, field, values), rest, remaining, matches, uncovered));
  }

  /** Returns every spelling in a held rule that matches {@code value}. */
  private static List<String> patternsFor(Field field, String value) {
    return switch (field) {
      case NAME -> List.of(value);
      case GROUP, VERB -> List.of(value, ANY);
      case RESOURCE ->
          value.contains("/")
              ? List.of(value, ANY, ANY + value.substring(value.indexOf('/')))
              : List.of(value, ANY);
      case URL -> {
        String literal = CharMatcher.is('*').trimTrailingFrom(value);
        yield Stream.concat(
                Stream.of(withOneStar(value)),
                IntStream.rangeClosed(0, literal.length())
                    .mapToObj(end -> literal.substring(0, end) + ANY))
            .toList();
      }
    };
  }

  /** The authorizer strips every trailing star, so {@code /a**} means {@code /a*}. */
  private static String withOneStar(String url) {
    return url.endsWith(ANY) ? CharMatcher.is('*').trimTrailingFrom(url) + ANY : url;
  }

  private static Set<String> values(Rule rule, Field field) {
    return switch (field) {
      case GROUP -> rule.apiGroups();
      case RESOURCE -> rule.resources();
      case NAME -> rule.resourceNames();
      case VERB -> rule.verbs();
      case URL -> rule.nonResourceUrls();
    };
  }

  private static Rule with(Rule rule, Field field, Set<String> values) {
    Function<Field, Set<String>> pick = each -> each == field ? values : values(rule, each);
    return new Rule(
        pick.apply(Field.VERB),
        pick.apply(Field.GROUP),
        pick.apply(Field.RESOURCE),
        pick.apply(Field.NAME),
        pick.apply(Field.URL));
  }
}
