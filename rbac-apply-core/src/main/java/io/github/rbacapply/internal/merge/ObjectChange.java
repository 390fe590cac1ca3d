package io.github.rbacapply.internal.merge;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link Change}, whose {@link #before} and {@link #after} are {@link
 * #found} and {@code result} as optionals.
 *
 * @param key the object's identity
 * @param action what must happen
 * @param actual the object as found, with what the server keeps beside it
 * @param result the object as it will be
 * @param adopts whether the owner takes it on
 * @param failure why it is refused
 * @param notes what else a person should know
 */
public record ObjectChange(
    ObjectKey key,
    Action action,
    @Nullable Stored actual,
    @Nullable RbacObject result,
    boolean adopts,
    @Nullable Failure failure,
    List<String> notes)
    implements Change {

  public ObjectChange {
    notes = notes.isEmpty() ? List.of() : notes.stream().map(Text::printable).toList();
  }

  public static ObjectChange leave(
      Action action, ObjectKey key, @Nullable Stored actual, String... notes) {
    return new ObjectChange(
        key, action, actual, actual == null ? null : actual.object(), false, null, List.of(notes));
  }

  public static ObjectChange refuse(ObjectKey key, @Nullable Stored actual, Failure failure) {
    return new ObjectChange(
        key,
        Action.REFUSE,
        actual,
        actual == null ? null : actual.object(),
        false,
        failure,
        List.of());
  }

  /** Returns the refusal of this change. {@code causeAndFix} follows the name of the object. */
  public ObjectChange refused(Reason reason, String causeAndFix) {
    return refuse(key, actual, Failures.of(reason, key + " " + causeAndFix));
  }

  public ObjectChange as(Action other) {
    return new ObjectChange(key, other, actual, result, adopts, failure, notes);
  }

  public ObjectChange resultingIn(RbacObject other) {
    return new ObjectChange(key, action, actual, other, adopts, failure, notes);
  }

  public ObjectChange noting(String note) {
    return new ObjectChange(
        key,
        action,
        actual,
        result,
        adopts,
        failure,
        ImmutableList.<String>builder().addAll(notes).add(note).build());
  }

  /** Returns whether carrying this out writes to the object. */
  public boolean writes() {
    // A binding that is refused or retained may still lose subjects.
    return (action == Action.RETAIN || action == Action.REFUSE)
        ? !Objects.equals(result, found())
        : action != Action.NONE;
  }

  public boolean changesSelectors() {
    return found() instanceof Role old
        && result instanceof Role next
        && !old.aggregation().equals(next.aggregation());
  }

  /** Returns the object as found, or null if there is none. */
  public @Nullable RbacObject found() {
    return actual == null ? null : actual.object();
  }

  @Override
  public Optional<RbacObject> before() {
    return Optional.ofNullable(found());
  }

  @Override
  public Optional<RbacObject> after() {
    return Optional.ofNullable(result);
  }

  @Override
  public Optional<Failure> refusal() {
    return Optional.ofNullable(failure);
  }

  @Override
  public Set<Subject> addedSubjects() {
    return Sets.difference(subjects(after()), subjects(before())).immutableCopy();
  }

  @Override
  public Set<Subject> removedSubjects() {
    return Sets.difference(subjects(before()), subjects(after())).immutableCopy();
  }

  @Override
  public List<Rule> addedRules() {
    return Coverage.missing(rules(before()), rules(after()));
  }

  @Override
  public List<Rule> removedRules() {
    return Coverage.missing(rules(after()), rules(before()));
  }

  /** Returns what differs, as in {@code (+User ann, -User bo)} after a space, or nothing. */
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
    return verb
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
