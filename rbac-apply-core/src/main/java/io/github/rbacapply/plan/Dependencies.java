package io.github.rbacapply.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.Lazy;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * The three rules of a call (section 9). {@link #of} says what a step waits for, and that one
 * answer gives the order of the writes, what a failure holds back, and what a cached call has to
 * read.
 */
final class Dependencies {
  private static final String ANY_NAMESPACE = "*";

  /** Why a step waits. */
  enum Law {
    NO_EXCESS,
    NO_GAP,
    /** It goes after the other, but is not held back by its failure. */
    ORDER_ONLY
  }

  record Wait(AccessStep step, Law law) {}

  private final Map<ObjectKey, Progress> objects;
  private final Caller caller;
  private final Holders holders;
  private final Supplier<Offers> offers;

  private final boolean guesses;

  /** By namespace, why some bindings are unknown. The empty one is for ClusterRoleBindings. */
  private final Map<String, Failure> unseenBindings = new TreeMap<>();

  /** {@code guesses} says whether a loss waits for the grants that only may reach its subject. */
  Dependencies(Map<ObjectKey, Progress> objects, CallFacts facts, boolean guesses) {
    this.objects = objects;
    this.caller = facts.caller();
    this.guesses = guesses;
    facts.unsearched().forEach(this::noteUnseen);
    for (Progress object : objects.values()) {
      if (!object.isKnown() && object.plan().found() == null) {
        object.plan().change().refusal().ifPresent(why -> noteUnseen(object.key(), why));
      }
    }
    this.holders = new Holders(objects);
    this.offers = Lazy.of(() -> new Offers(objects, holders, caller));
  }

  /** Returns the steps that must be done before {@code step}. */
  List<Wait> of(AccessStep step) {
    var waits = new ArrayList<Wait>();
    if (step instanceof AccessStep.GivenBack givenBack) {
      offers.get().stepsOf(givenBack).forEach(gain -> waits.add(new Wait(gain, lawOf(givenBack))));
    } else if (step instanceof AccessStep.Loss loss) {
      afterWhatGivesItBack(loss, object(loss.key()), waits);
    } else if (step instanceof AccessStep.Gain gain) {
      Progress object = object(gain.key());
      if (object.plan().intended() instanceof Binding binding) {
        afterItsRoleAndAccounts(binding, object, waits);
      } else if (gain.key().kind().isRole()) {
        afterItsLeavers(object, waits);
      }
      if (object.isIndivisible()) {
        object.delta().lossesOfObject().forEach(loss -> afterWhatGivesItBack(loss, object, waits));
        waits.removeIf(wait -> wait.step().equals(step));
      }
    }
    return waits;
  }

  /** Returns why a step cannot be done, whatever it waits for. */
  Optional<Failure> failureOf(AccessStep.OnObject step) {
    return object(step.key()).failureOf(step).or(() -> unseenLeavers(step));
  }

  /** A binding of ours that was not found or read may have a subject that is to lose the role. */
  private Optional<Failure> unseenLeavers(AccessStep.OnObject step) {
    Progress role = object(step.key());
    if (!(step instanceof AccessStep.Gain) || !role.key().kind().isRole() || !role.givesAccess()) {
      return Optional.empty();
    }
    String home = role.key().namespace();
    List<String> places =
        home.isEmpty() ? List.copyOf(unseenBindings.keySet()) : List.of(home, ANY_NAMESPACE);
    return places.stream()
        .map(unseenBindings::get)
        .filter(Objects::nonNull)
        // A caller that may never list would otherwise never get its roles.
        .filter(failure -> failure.isRetryable() || role.plan().found() != null)
        .findFirst();
  }

  private void noteUnseen(ObjectKey where, Failure why) {
    if (where.kind().isBinding() && why.reason() != Reason.OUT_OF_SCOPE) {
      boolean isAnywhere = where.kind().isNamespaced() && where.namespace().isEmpty();
      unseenBindings.merge(
          isAnywhere ? ANY_NAMESPACE : where.namespace(),
          why,
          (one, other) -> one.isRetryable() ? one : other);
    }
  }

  /** A binding gains a subject once its role and that account are in order. */
  private void afterItsRoleAndAccounts(Binding binding, Progress object, List<Wait> waits) {
    for (Progress role : holders.rolesBehind(binding.roleKey())) {
      if (role.key().equals(binding.roleKey())
          && (!role.isKnownAndNoConflict() || role.plan().found() == null)
          && role.plan().desired() != null) {
        waits.add(new Wait(new AccessStep.Gain(role.key()), Law.NO_EXCESS));
      } else if (!role.delta().losses().isEmpty()
          && !role.isAsAdmissionWantsIt()
          && !object.subjectsLacking().isEmpty()) {
        waits.add(new Wait(new AccessStep.Shrink(role.key()), Law.NO_EXCESS));
      } else {
        readIfCached(role, Law.NO_EXCESS, waits);
      }
    }
    for (ObjectKey key : newAccounts(object)) {
      Progress account = objects.get(key);
      if (account == null || account.plan().desired() == null) {
        continue;
      }
      if (!account.isKnownAndNoConflict()) {
        waits.add(new Wait(new AccessStep.Gain(key), Law.NO_EXCESS));
      } else if (account.delta().gain() != null) {
        // What the cache lacks may be someone else's, until its create shows that it is not.
        waits.add(
            new Wait(
                new AccessStep.Gain(key), account.isCached() ? Law.NO_EXCESS : Law.ORDER_ONLY));
      } else {
        readIfCached(account, Law.NO_EXCESS, waits);
      }
    }
  }

  /** A role gains a rule once its bindings have lost those who are to lose it. */
  private void afterItsLeavers(Progress role, List<Wait> waits) {
    Set<Rule> gained = requireNonNull(role.delta().gain()).rules();
    if (gained != null && gained.isEmpty()) {
      return;
    }
    Set<ObjectKey> reached = holders.rolesThatInclude(role);
    holders
        .aggregatesThatDrop(reached)
        .forEach(whole -> waits.add(new Wait(new AccessStep.Shrink(whole.key()), Law.NO_EXCESS)));
    for (Progress binding : holders.bindingsTo(reached)) {
      if (!binding.isKnown()) {
        waits.add(new Wait(new AccessStep.Gain(binding.key()), Law.NO_EXCESS));
      }
      for (AccessStep.Loss loss : binding.delta().losses()) {
        var leave = (AccessStep.Leave) loss;
        if (reached.contains(binding.plan().holder(leave).roleKey())) {
          // Anyone may have made a temporary binding that is not in our name (7.2).
          waits.add(
              new Wait(leave, binding.plan().isInOwnName(leave) ? Law.NO_EXCESS : Law.ORDER_ONLY));
        }
      }
      // A binding that the cache lacks is not ours, and a stranger could as well use another name.
      if (role.plan().found() != null || binding.plan().found() != null) {
        readIfCached(binding, Law.NO_EXCESS, waits);
      }
    }
  }

  /** A subject loses something once the additions are made that give some of it back. */
  private void afterWhatGivesItBack(AccessStep.Loss loss, Progress object, List<Wait> waits) {
    if (loss instanceof AccessStep.Leave leave
        && Replace.isNeededToFinish(leave, object.plan(), caller)) {
      // It goes only with the old binding, and so with everyone else.
      waits.add(new Wait(new AccessStep.Gain(leave.key()), Law.NO_GAP));
      // While the caller is unknown, the old binding does not go at all.
      List<AccessStep.Loss> others =
          caller.identity().isEmpty() ? List.of() : object.delta().lossesOfObject();
      Sets.union(Set.of(loss), ImmutableSet.copyOf(others))
          .forEach(each -> beforeLeaving((AccessStep.Leave) each, object, waits));
    } else if (loss instanceof AccessStep.Leave leave) {
      beforeLeaving(leave, object, waits);
    } else if (loss.key().kind().isRole()) {
      beforeLosingRules(object, waits);
    }
  }

  private void beforeLeaving(AccessStep.Leave leave, Progress binding, List<Wait> waits) {
    ObjectKey left = binding.plan().holder(leave).roleKey();
    Progress role = objects.get(left);
    Set<Rule> rules = role == null ? null : role.rulesNow();
    if (role != null) {
      readIfCached(role, Law.NO_GAP, waits);
    }
    // What its bridge or its new binding gives, the subject does not lose.
    Progress successor =
        binding
            .desiredRoleOf(leave.subject())
            .map(objects::get)
            .filter(next -> next.delta().losses().isEmpty())
            .orElse(null);
    Set<Rule> kept = successor == null ? null : successor.rulesNow();
    if (rules != null && successor != null && kept != null) {
      rules = ImmutableSet.copyOf(Coverage.missing(kept, rules));
      readIfCached(successor, Law.NO_GAP, waits);
    }
    for (Subject subject : List.of(leave.subject(), Guess.mayReach(leave.subject()).grantee)) {
      givenBack(
          new AccessStep.GivenBack(subject, leave.key().namespace(), rules, left, true), waits);
    }
  }

  private void beforeLosingRules(Progress role, List<Wait> waits) {
    BiConsumer<Subject, String> holder =
        (subject, namespace) ->
            givenBack(
                new AccessStep.GivenBack(
                    subject, namespace, role.delta().lostRules(), role.key(), false),
                waits);
    holders.forEachHolderNow(role, holder);
    holder.accept(Guess.ALL_GAINS.grantee, role.key().namespace());
    holders
        .bindingsTo(holders.rolesThatInclude(role))
        .forEach(binding -> readIfCached(binding, Law.NO_GAP, waits));
    if (role.plan().change().action() == Action.DELETE) {
      // Few callers may write a binding whose role is missing, so its leavers go first.
      for (Progress binding : holders.bindingsTo(Set.of(role.key()))) {
        binding.delta().losses().stream()
            .filter(
                loss ->
                    binding.plan().holder((AccessStep.Leave) loss).roleKey().equals(role.key())
                        && binding.plan().desired() != null)
            .forEach(leave -> waits.add(new Wait(leave, Law.ORDER_ONLY)));
      }
    }
    if (role.delta().gain() != null && !NextWrite.canLoseFirst(role.plan())) {
      waits.add(new Wait(new AccessStep.Gain(role.key()), Law.NO_GAP));
    }
  }

  private void givenBack(AccessStep.GivenBack step, List<Wait> waits) {
    if (guesses || !Guess.isOne(step)) {
      offers.get().ifAnyIsOpen(step).ifPresent(open -> waits.add(new Wait(open, lawOf(open))));
    }
  }

  /** A grant that may reach the same people goes first, but its failure delays no revocation. */
  private static Law lawOf(AccessStep.GivenBack step) {
    return Guess.isOne(step) ? Law.ORDER_ONLY : Law.NO_GAP;
  }

  /** What a cache shows to be in order may not be. */
  private static void readIfCached(Progress object, Law law, List<Wait> waits) {
    if (object.isCached()) {
      waits.add(new Wait(new AccessStep.Read(object.key()), law));
    }
  }

  /** An account that the binding already has, in either spelling, gains nothing new (7.3). */
  private static Set<ObjectKey> newAccounts(Progress binding) {
    Set<Subject> gained = requireNonNull(binding.delta().gain()).subjects();
    Set<Subject> had = binding.plan().found() instanceof Binding old ? old.subjects() : Set.of();
    return Sets.difference(accountsAmong(gained), accountsAmong(had));
  }

  private static Set<ObjectKey> accountsAmong(Set<Subject> subjects) {
    var accounts = new LinkedHashSet<ObjectKey>();
    for (Subject subject : subjects) {
      Subject canonical = Identity.canonical(subject);
      if (canonical.type() == Subject.Type.SERVICE_ACCOUNT) {
        accounts.add(ObjectKey.account(canonical.namespace(), canonical.name()));
      }
    }
    return accounts;
  }

  private Progress object(ObjectKey key) {
    return requireNonNull(objects.get(key));
  }
}
