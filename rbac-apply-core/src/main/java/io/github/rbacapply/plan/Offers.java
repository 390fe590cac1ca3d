package io.github.rbacapply.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.RuleIndex;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The access that is desired and is not yet known to be given, by the subject that is to get it.
 */
final class Offers {
  /**
   * Past this many for one subject, any is taken to give anything back, which keeps this linear.
   */
  private static final int MOST_COMPARED = 200;

  private static final int MOST_RULE_PAIRS = 10_000;
  private static final Set<Reason> NO_NAMESPACE =
      Set.of(Reason.NAMESPACE_MISSING, Reason.NAMESPACE_TERMINATING);

  /**
   * Stand for the grants that reach a subject only if it holds a role through someone else's
   * binding, or if a group has the right members. Each includes those before it.
   */
  private static final List<Subject> GUESSES =
      Stream.of("gains of roles", "gains of roles and groups", "all gains")
          .map(name -> Subject.group("guess: " + name))
          .toList();

  /** What a step gives through a role. The rules are null if they are unknown. */
  private record Offer(AccessStep step, ObjectKey role, @Nullable Set<Rule> rules) {}

  /**
   * Where offers are filed.
   *
   * @param toMember whether they are to a member of the subject, and not to the subject itself
   * @param namespace empty for cluster-wide ones, and null for those in any namespace
   */
  private record Shelf(Subject subject, boolean toMember, @Nullable String namespace) {}

  private final ListMultimap<Shelf, Offer> offers = ArrayListMultimap.create();
  private final Caller caller;

  Offers(Map<ObjectKey, Progress> objects, Holders holders, Caller caller) {
    this.caller = caller;
    Set<String> missing =
        objects.values().stream()
            .filter(
                object ->
                    object.failure().filter(why -> NO_NAMESPACE.contains(why.reason())).isPresent())
            .map(object -> object.key().namespace())
            .collect(toSet());
    for (Progress object : objects.values()) {
      if (object.plan().desired() == null || missing.contains(object.key().namespace())) {
        continue;
      }
      if (object.plan().intended() instanceof Binding binding) {
        Progress role = objects.get(binding.roleKey());
        Set<Rule> rules =
            role == null || role.plan().desired() == null ? null : role.rulesIntended();
        Set<Subject> lacking = object.subjectsLacking();
        file(
            lacking,
            binding.key().namespace(),
            new Offer(new AccessStep.Gain(binding.key()), binding.roleKey(), rules));
        if (!lacking.isEmpty()) {
          boolean toGroup = Iterables.any(lacking, each -> each.type() == Subject.Type.GROUP);
          fileAsGuess(
              toGroup ? 1 : 2,
              new Offer(new AccessStep.Gain(binding.key()), binding.roleKey(), rules));
        }
        if (object.isCached()) {
          file(
              Sets.difference(binding.subjects(), lacking),
              binding.key().namespace(),
              new Offer(new AccessStep.Read(binding.key()), binding.roleKey(), rules));
        }
        for (Progress part : holders.rolesBehind(binding.roleKey())) {
          fileRulesOf(part, binding.subjects(), binding.key().namespace());
        }
      } else if (object.key().kind().isRole()) {
        fileRulesOf(object, holders.unseenHoldersOf(object), "");
        Delta.Gained gain = object.delta().gain();
        if (gain != null) {
          fileAsGuess(0, new Offer(new AccessStep.Gain(object.key()), object.key(), gain.rules()));
        }
        if (object.isCached()) {
          fileAsGuess(
              2, new Offer(new AccessStep.Read(object.key()), object.key(), object.rulesNow()));
        }
      }
    }
  }

  /** Returns the step to wait for, if some of these rules are still to be given back. */
  Optional<AccessStep.GivenBack> ifAnyIsOpen(AccessStep.GivenBack step) {
    if (offers.isEmpty() || (step.rules() != null && step.rules().isEmpty())) {
      return Optional.empty();
    }
    List<List<Offer>> shelves = shelvesFor(step);
    return shelves.stream().mapToInt(List::size).sum() > MOST_COMPARED
        ? Optional.of(new AccessStep.GivenBack(step.subject(), step.namespace(), null, null))
        : Optional.of(step).filter(each -> open(each, shelves).findAny().isPresent());
  }

  /** Returns who stands for the grants that may reach {@code subject}, for all that is known. */
  static Subject guessFor(Subject subject) {
    return GUESSES.get(
        switch (Identity.canonical(subject).type()) {
          case SERVICE_ACCOUNT -> 0;
          case USER -> 1;
          case GROUP -> 2;
        });
  }

  static Subject guessForAnyone() {
    return GUESSES.get(2);
  }

  static boolean isGuess(AccessStep step) {
    return step instanceof AccessStep.GivenBack givenBack && GUESSES.contains(givenBack.subject());
  }

  List<AccessStep> stepsOf(AccessStep.GivenBack step) {
    return open(step, shelvesFor(step)).distinct().toList();
  }

  private static Stream<AccessStep> open(AccessStep.GivenBack step, List<List<Offer>> shelves) {
    return shelves.stream()
        .flatMap(List::stream)
        .filter(offer -> !offer.role().equals(step.role()) && overlap(offer.rules(), step.rules()))
        .map(Offer::step);
  }

  private void fileRulesOf(Progress role, Collection<Subject> holders, String namespace) {
    Delta.Gained gain = role.delta().gain();
    if (gain != null) {
      file(
          holders, namespace, new Offer(new AccessStep.Gain(role.key()), role.key(), gain.rules()));
    }
    if (role.isCached()) {
      file(
          holders,
          namespace,
          new Offer(new AccessStep.Read(role.key()), role.key(), role.rulesNow()));
    }
  }

  private void fileAsGuess(int from, Offer offer) {
    String namespace = ((AccessStep.OnObject) offer.step()).key().namespace();
    GUESSES
        .subList(from, GUESSES.size())
        .forEach(guess -> file(guess, /* toMember= */ false, namespace, offer));
  }

  private void file(Collection<Subject> subjects, String namespace, Offer offer) {

    for (Subject subject : subjects) {
      Subject canonical = Identity.canonical(subject);
      file(canonical, /* toMember= */ false, namespace, offer);
      groupsOf(canonical).forEach(group -> file(group, /* toMember= */ true, namespace, offer));
    }
  }

  private void file(Subject subject, boolean toMember, String namespace, Offer offer) {
    if (offer.rules() == null || !offer.rules().isEmpty()) {
      offers.put(new Shelf(subject, toMember, namespace), offer);
      offers.put(new Shelf(subject, toMember, null), offer);
    }
  }

  /** The offers to that same subject: to itself, to its groups or, for a group, to its members. */
  private List<List<Offer>> shelvesFor(AccessStep.GivenBack step) {
    Subject subject = Identity.canonical(step.subject());
    var wholes = new LinkedHashSet<>(isGuess(step) ? List.of() : groupsOf(subject));
    wholes.add(subject);
    caller
        .identity()
        .filter(known -> known.matches(subject))
        .ifPresent(known -> wholes.addAll(groupsOf(known.asSubject())));
    var shelves = new ArrayList<List<Offer>>();
    for (String namespace :
        step.namespace().isEmpty()
            ? Collections.<String>singleton(null)
            : List.of("", step.namespace())) {
      wholes.forEach(whole -> shelves.add(offers.get(new Shelf(whole, false, namespace))));
      shelves.add(offers.get(new Shelf(subject, true, namespace)));
    }
    return shelves;
  }

  /** The groups that Kubernetes puts a subject in, and all of the caller's, which are known. */
  private List<Subject> groupsOf(Subject subject) {
    return caller
        .identity()
        .filter(known -> known.asSubject().equals(subject))
        .orElseGet(() -> Identity.of(subject))
        .groups()
        .stream()
        .map(Subject::group)
        .filter(group -> !group.equals(subject))
        .toList();
  }

  private static boolean overlap(@Nullable Set<Rule> one, @Nullable Set<Rule> other) {
    return one == null
        || other == null
        || (long) one.size() * other.size() > MOST_RULE_PAIRS
        || one.stream()
            .anyMatch(rule -> other.stream().anyMatch(their -> RuleIndex.overlap(rule, their)));
  }
}
