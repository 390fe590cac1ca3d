package io.github.rbacapply.merge;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import io.github.rbacapply.Internal;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What must happen to one object. Later releases may add to it.
 *
 * @param key the object's identity
 * @param action what must happen
 * @param actual the object as found, with what the server keeps beside it
 * @param result what {@link #after} returns, or null
 * @param adopts whether the owner takes on an object that it did not hold
 * @param failure what {@link #refusal} returns, or null
 * @param notes what else a person should know, one printable line each
 */
public record Change(
    ObjectKey key,
    Action action,
    @Nullable Stored actual,
    @Nullable RbacObject result,
    boolean adopts,
    @Nullable Failure failure,
    List<String> notes) {

  /** Makes the notes printable. */
  @Internal
  public Change {
    notes = notes.isEmpty() ? List.of() : notes.stream().map(Text::printable).toList();
  }

  @Internal
  public static Change leave(
      Action action, ObjectKey key, @Nullable Stored actual, String... notes) {
    return new Change(
        key, action, actual, actual == null ? null : actual.object(), false, null, List.of(notes));
  }

  @Internal
  public static Change refuse(ObjectKey key, @Nullable Stored actual, Failure failure) {
    return new Change(
        key,
        Action.REFUSE,
        actual,
        actual == null ? null : actual.object(),
        false,
        failure,
        List.of());
  }

  /** Returns the refusal of this change. {@code causeAndFix} follows the name of the object. */
  @Internal
  public Change refused(Reason reason, String causeAndFix) {
    return refuse(key, actual, Failure.of(reason, key + " " + causeAndFix));
  }

  @Internal
  public Change as(Action other) {
    return new Change(key, other, actual, result, adopts, failure, notes);
  }

  @Internal
  public Change resultingIn(RbacObject other) {
    return new Change(key, action, actual, other, adopts, failure, notes);
  }

  @Internal
  public Change noting(String note) {
    return new Change(
        key,
        action,
        actual,
        result,
        adopts,
        failure,
        ImmutableList.<String>builder().addAll(notes).add(note).build());
  }

  /** Returns this change as one that gets no further than {@code reached}. */
  @Internal
  public Change stoppedBy(Failure why, @Nullable RbacObject reached) {
    return new Change(key, action, actual, reached, adopts, why, notes);
  }

  /** Returns whether carrying this out writes to the object. */
  @Internal
  public boolean writes() {
    // A binding that is refused or retained may still lose subjects.
    return (action == Action.RETAIN || action == Action.REFUSE)
        ? !Objects.equals(result, found())
        : action != Action.NONE;
  }

  /** Returns the object as found, or null if there is none. */
  @Internal
  public @Nullable RbacObject found() {
    return actual == null ? null : actual.object();
  }

  /** Returns the object as found. */
  public Optional<RbacObject> before() {
    return Optional.ofNullable(found());
  }

  /**
   * Returns the object as it will be. After a refusal that is the object as found, though in a
   * {@link Plan} a binding still loses the subjects that are no longer desired.
   */
  public Optional<RbacObject> after() {
    return Optional.ofNullable(result);
  }

  /**
   * Returns why the action is {@link Action#REFUSE} or, in a {@link Plan}, why it will be held
   * back.
   */
  public Optional<Failure> refusal() {
    return Optional.ofNullable(failure);
  }

  /** Returns the subjects that a binding gains. */
  public Set<Subject> addedSubjects() {
    return Sets.difference(subjects(after()), subjects(before())).immutableCopy();
  }

  /** Returns the subjects that a binding loses. */
  public Set<Subject> removedSubjects() {
    return Sets.difference(subjects(before()), subjects(after())).immutableCopy();
  }

  /** Returns what a role comes to permit. */
  public List<Rule> addedRules() {
    return Coverage.missing(rules(before()), rules(after()));
  }

  /** Returns what a role no longer permits. A wildcard that is narrowed is listed whole. */
  public List<Rule> removedRules() {
    return Coverage.missing(rules(after()), rules(before()));
  }

  /** Returns what differs, as in {@code (+User ann, -User bo)} after a space, or nothing. */
  @Internal
  public String details() {
    var parts = new ArrayList<String>();
    if (actual != null
        && actual.object() instanceof Binding old
        && result instanceof Binding next) {
      if (!old.roleRef().equals(next.roleRef())) {
        parts.add(old.roleRef() + " -> " + next.roleRef());
      }
      if (writes() && actual.repeatedSubjects() > 0) {
        parts.add("repeated subjects dropped: " + actual.repeatedSubjects());
      }
    }
    if (actual != null && result != null && writes()) {
      describe("+", addedSubjects(), parts);
      describe("-", removedSubjects(), parts);
      describe("+", addedRules(), parts);
      describe("-", removedRules(), parts);
    }
    return parts.isEmpty() ? "" : " (" + String.join("; ", parts) + ")";
  }

  @Override
  public String toString() {
    String verb =
        action == Action.NONE
            ? "keep"
            : adopts && action == Action.UPDATE ? "adopt" : action.name().toLowerCase(Locale.ROOT);
    return (failure != null && action != Action.REFUSE ? "hold back" : verb)
        + " "
        + (failure != null ? failure.message() : key.toString())
        + details()
        + notes.stream().map(note -> "\n  note: " + note).collect(joining());
  }

  private static void describe(String sign, Collection<?> items, List<String> parts) {
    int shown = 5;
    items.stream()
        .limit(shown)
        .forEach(item -> parts.add(sign + Text.shortened(item.toString(), 200)));
    if (items.size() > shown) {
      parts.add(sign + (items.size() - shown) + " more");
    }
  }

  private static Set<Subject> subjects(Optional<RbacObject> object) {
    return object.orElse(null) instanceof Binding binding ? binding.subjects() : Set.of();
  }

  private static Set<Rule> rules(Optional<RbacObject> object) {
    return object.orElse(null) instanceof Role role ? role.rules() : Set.of();
  }
}
