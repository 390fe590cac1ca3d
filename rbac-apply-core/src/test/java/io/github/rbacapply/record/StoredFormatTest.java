package io.github.rbacapply.record;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import com.google.gson.JsonObject;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.plan.Planner;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clusters keep these objects for years. A fixture under format-v1 is never edited. */
class StoredFormatTest {
  private static Stored fixture(String name) throws IOException {
    JsonObject json =
        Json.parseObject(
            Resources.toString(Resources.getResource("format-v1/" + name + ".json"), UTF_8));
    return ObjectReader.read(Kind.parse(Json.string(json, "kind")).orElseThrow(), json);
  }

  private static Policy owner(String instance) {
    return Policy.defaults().ownedBy(Owner.of("op", instance));
  }

  private static Stored applied(RbacObject desired, Stored actual, Policy policy) {
    return Stored.of(Merge.object(desired, actual, policy).after().orElseThrow());
  }

  @ParameterizedTest
  @ValueSource(strings = {"subjects", "Subjects", "ſubjectſ", "ROLEREF", "Metadata", "\u212aind"})
  void otherFields_neverHoldAFieldThatTheModelKnows(String field) {
    Binding target = binding("ns", "b", "view", "");
    Binding bridge =
        TemporaryBinding.bridge(
            TemporaryBinding.bridgeKeys(target.key()).get(0),
            target,
            "{\"" + field + "\":[],\"future\":1}",
            null,
            1);
    Stored replacement =
        TemporaryBinding.read(Stored.of(bridge)).value().orElseThrow().replacement();
    assertThat(replacement.unmodelled()).isEqualTo("{\"future\":1}");
  }

  @Test
  void bridgeWithDeeplyNestedFields_isDamaged() {
    Binding target = binding("ns", "b", "view", "ann");
    String nested = "{\"x\":" + "[".repeat(200) + "]".repeat(200) + "}";
    Binding bridge =
        TemporaryBinding.bridge(
            TemporaryBinding.bridgeKeys(target.key()).get(0), target, nested, null, 1);
    assertThat(TemporaryBinding.read(Stored.of(bridge)).state())
        .isEqualTo(ParsedRecord.State.DAMAGED);
  }

  @Test
  void exactOwner() throws IOException {
    Binding desired =
        binding("ns", "b", "view", "ann")
            .withMetadata(Metadata.NONE.withLabel("tier", "a").withAnnotation("why", "so"));
    assertThat(applied(desired, null, owner("ns/é"))).isEqualTo(fixture("exact"));
    assertThat(Merge.object(desired, fixture("exact"), owner("ns/é")).action())
        .isEqualTo(Action.NONE);
  }

  @Test
  void claimOnAllSubjects() throws IOException {
    Stored joined =
        applied(
            binding("ns", "b", "view", "bo"),
            fixture("all-subjects"),
            owner("two").with(SubjectMode.SHARED));
    assertThat(
            Planner.plan(Bundle.of(), List.of(joined), owner("ns/é"))
                .changes()
                .get(0)
                .removedSubjects())
        .containsExactly(Subject.user("ann"));
  }

  @Test
  void sharedOwners() throws IOException {
    Stored second =
        applied(
            binding("ns", "b", "view", "bo"),
            Stored.of(binding("ns", "b", "view", "hand")),
            owner("two").with(SubjectMode.SHARED));
    assertThat(
            applied(
                binding("ns", "b", "view", "ann"), second, owner("one").with(SubjectMode.SHARED)))
        .isEqualTo(fixture("shared"));
    assertThat(Planner.plan(Bundle.of(), List.of(fixture("shared")), owner("one")).after())
        .containsExactly(second.object());
  }

  @Test
  void account() throws IOException {
    var desired =
        new Account(ObjectKey.account("ns", "a"), Metadata.NONE, null, Set.of("s"), Set.of("p"));
    assertThat(
            applied(
                desired,
                null,
                owner("one")
                    .withOwnerReference(
                        OwnerReference.toController("x.io/v1", "App", "one", "u1"), "ns")))
        .isEqualTo(fixture("account"));
    assertThat(applied(Account.of("ns", "a"), fixture("account"), owner("one")))
        .isEqualTo(applied(Account.of("ns", "a"), null, owner("one")));
  }

  @Test
  void bridge() throws IOException {
    Binding replacement =
        binding("ns", "b", "edit", "ann").withMetadata(Metadata.NONE.withLabel("foreign", "label"));
    assertThat(
            TemporaryBinding.bridge(
                TemporaryBinding.bridgeKeys(replacement.key()).get(0),
                replacement,
                "{\"future\":1}",
                Owner.of("op", "one"),
                1))
        // The record is as it always was. Beside it, a bridge now has its binding's labels.
        .isEqualTo(
            fixture("bridge")
                .object()
                .withMetadata(fixture("bridge").object().metadata().withLabel("foreign", "label")));
    assertThat(TemporaryBinding.read(fixture("bridge")).value())
        .contains(
            new TemporaryBinding(
                fixture("bridge"),
                replacement.key(),
                Owner.of("op", "one"),
                1,
                new Stored(
                    replacement,
                    "",
                    "",
                    List.of(),
                    false,
                    0,
                    "{\"future\":1}",
                    List.of(),
                    List.of())));
  }

  @Test
  void keeper() throws IOException {
    assertThat(
            TemporaryBinding.keeper(binding("ns", "b", "view", "ann me"), Subject.user("me"), null))
        .isEqualTo(fixture("keeper").object());
    assertThat(TemporaryBinding.read(fixture("keeper")).value())
        .contains(
            new TemporaryBinding(
                fixture("keeper"), ObjectKey.roleBinding("ns", "b"), null, 0, null));
  }

  @Test
  void uniqueName() {
    assertThat(Owner.of("op", "team-a/main").uniqueName("agent"))
        .isEqualTo("agent-team-a-main-gojktmhv5tzhxkbt");
    assertThat(
            Stream.of(
                    Owner.of("op", "a-b/c"),
                    Owner.of("op", "a/b-c"),
                    Owner.of("op/a", "b-c"),
                    Owner.of("op", "É".repeat(500)),
                    Owner.of("op", "x".repeat(500)))
                .map(owner -> owner.uniqueName("agent")))
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[a-z0-9][-a-z0-9]{1,62}"));
  }

  @Test
  void temporaryWithUnsoundRecord_isNeverDeleted() throws IOException {
    RbacObject bridge = fixture("bridge").object();
    for (RbacObject unsound :
        List.of(
            bridge.withKey(ObjectKey.roleBinding("ns", ReservedKeys.TEMPORARY_PREFIX + "copy")),
            bridge.withMetadata(
                bridge.metadata().withAnnotation(ReservedKeys.TEMPORARY, "{\"version\":2}")),
            bridge.withMetadata(bridge.metadata().withAnnotation(ReservedKeys.TEMPORARY, "[")))) {
      Plan plan = Planner.plan(Bundle.of(), List.of(Stored.of(unsound)), owner("one"));
      assertThat(plan.changes()).isEmpty();
      assertThat(plan.notes())
          .singleElement()
          .asString()
          .contains("was left alone and still grants");
    }
  }

  @Property(seed = "1", tries = 3000)
  void mangledRecord_isReadOrRejectedWithoutThrowing(@ForAll long seed) throws IOException {
    var random = new Random(seed);
    boolean temporary = random.nextBoolean();
    RbacObject object = fixture(temporary ? "bridge" : "shared").object();
    String key = temporary ? ReservedKeys.TEMPORARY : ReservedKeys.OWNERSHIP;
    var text = new StringBuilder(object.metadata().annotations().get(key));
    List<String> junk =
        List.of(
            "",
            "null",
            "[]",
            "{}",
            "\"\"",
            "1e999",
            "true",
            ",",
            "\"",
            "\\ud800",
            "[".repeat(5000),
            ":null,\"x\":");
    int at = random.nextInt(text.length());
    text.replace(at, at + random.nextInt(12), junk.get(random.nextInt(junk.size())));
    RbacObject mangled =
        object.withMetadata(object.metadata().withAnnotation(key, text.toString()));

    ParsedRecord<?> reading =
        temporary ? TemporaryBinding.read(Stored.of(mangled)) : OwnershipRecord.read(mangled);
    assertThat(reading.value().isPresent()).isEqualTo(reading.state() == ParsedRecord.State.VALID);
    Plan plan = Planner.plan(Bundle.of(), List.of(Stored.of(mangled)), owner("one"));
    boolean stillOurBridge =
        reading.value().orElse(null) instanceof TemporaryBinding bridge
            && Owner.of("op", "one").equals(bridge.owner());
    assertThat(plan.changes().stream().anyMatch(change -> change.action() == Action.DELETE))
        .isEqualTo(stillOurBridge);
  }
}
