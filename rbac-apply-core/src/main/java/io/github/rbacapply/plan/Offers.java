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
import java.util.EnumSet;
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
   * What a step gives.
   *
   * @param role the role that has the rules
   * @param bound the role that is bound, which is that one or an aggregate of it
   * @param rules null if they are unknown
   */
  private record Offer(
      AccessStep.OnObject step, ObjectKey role, ObjectKey bound, @Nullable Set<Rule> rules) {
    boolean givesBack(AccessStep.GivenBack loss) {
      boolean isTheLossItself =
          loss.leavesRole()
              ? step.key().kind().isRole() && bound.equals(loss.role())
              : role.equals(loss.role());
      return !isTheLossItself && overlap(rules, loss.rules());
    }
  }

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
        fileGrantsOf(object, binding, objects.get(binding.roleKey()));
        for (Progress part : holders.rolesBehind(binding.roleKey())) {
          offersOf(part, binding.roleKey())
              .forEach(offer -> file(binding.subjects(), binding.key().namespace(), offer));
        }
      } else if (object.key().kind().isRole()) {
        for (Offer offer : offersOf(object, object.key())) {
          file(holders.unseenHoldersOf(object), "", offer);
          fileAs(
              offer.step() instanceof AccessStep.Gain ? Guess.GAINS_OF_ROLES : Guess.ALL_GAINS,
              offer);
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
        ? Optional.of(new AccessStep.GivenBack(step.subject(), step.namespace(), null, null, false))
        : Optional.of(step).filter(each -> open(each, shelves).findAny().isPresent());
  }

  List<AccessStep> stepsOf(AccessStep.GivenBack step) {
    return open(step, shelvesFor(step)).distinct().toList();
  }

  private static Stream<AccessStep> open(AccessStep.GivenBack step, List<List<Offer>> shelves) {
    return shelves.stream()
        .flatMap(List::stream)
        .filter(offer -> offer.givesBack(step))
        .map(Offer::step);
  }

  private void fileGrantsOf(Progress object, Binding binding, @Nullable Progress role) {
    ObjectKey key = binding.key();
    Set<Rule> rules = role == null || role.plan().desired() == null ? null : role.rulesIntended();
    Set<Subject> lacking = object.subjectsLacking();
    if (!lacking.isEmpty()) {
      var gain = new Offer(new AccessStep.Gain(key), binding.roleKey(), binding.roleKey(), rules);
      boolean toGroup = Iterables.any(lacking, each -> each.type() == Subject.Type.GROUP);
      file(lacking, key.namespace(), gain);
      fileAs(toGroup ? Guess.GAINS_OF_ROLES_AND_GROUPS : Guess.ALL_GAINS, gain);
    }
    if (object.isCached()) {
      var read = new Offer(new AccessStep.Read(key), binding.roleKey(), binding.roleKey(), rules);
      file(Sets.difference(binding.subjects(), lacking), key.namespace(), read);
    }
  }

  private static List<Offer> offersOf(Progress role, ObjectKey bound) {
    var its = new ArrayList<Offer>();
    Delta.Gained gain = role.delta().gain();
    if (role.isUnconfirmed() && role.plan().desired() != null) {
      its.add(new Offer(new AccessStep.Gain(role.key()), role.key(), bound, role.rulesIntended()));
    } else if (gain != null) {
      its.add(new Offer(new AccessStep.Gain(role.key()), role.key(), bound, gain.rules()));
    }
    if (role.isCached()) {
      its.add(new Offer(new AccessStep.Read(role.key()), role.key(), bound, role.rulesNow()));
    }
    return its;
  }

  private void fileAs(Guess narrowest, Offer offer) {
    for (Guess guess : EnumSet.range(narrowest, Guess.ALL_GAINS)) {
      file(guess.grantee, /* toMember= */ false, offer.step().key().namespace(), offer);
    }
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
    var wholes = new LinkedHashSet<>(Guess.isOne(step) ? List.of() : groupsOf(subject));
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
