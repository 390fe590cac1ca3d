package io.github.rbacapply.it.applier;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.ReservedKeys;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Webhooks that rewrite what the operator writes, while its informers drive its reconciles. */
@DependsOnTransport
class WebhooksTest extends InhabitedTest {
  enum Rewrite {
    NOTHING,
    ADD_SUBJECT,
    DROP_SUBJECT,
    SET_LABEL,
    DROP_OUR_LABELS,
    DROP_OUR_RECORD;

    void applyTo(Webhook.Review review) {
      switch (this) {
        case NOTHING -> {}
        case ADD_SUBJECT -> {
          if (!review.subjects().contains(user("auditor"))) {
            review.subjects().add(user("auditor"));
          }
        }
        case DROP_SUBJECT -> review.subjects().remove(user("cy"));
        case SET_LABEL -> review.metadata("labels").addProperty("team", "platform");
        case DROP_OUR_LABELS ->
            review.metadata("labels").keySet().removeIf(ReservedKeys::isReserved);
        case DROP_OUR_RECORD -> review.metadata("annotations").remove(ReservedKeys.OWNERSHIP);
      }
    }

    private static JsonObject user(String name) {
      return Json.parseObject(
          "{\"kind\":\"User\",\"apiGroup\":\"rbac.authorization.k8s.io\",\"name\":\"%s\"}"
              .formatted(name));
    }
  }

  @ParameterizedTest(name = "{0}, stamps: {1}")
  @CsvSource({
    "ADD_SUBJECT, false",
    "ADD_SUBJECT, true",
    "NOTHING, true",
    "DROP_SUBJECT, true",
    "SET_LABEL, true",
    "DROP_OUR_LABELS, true",
    "DROP_OUR_RECORD, true"
  })
  void createUpdateAndReplace_areEachQuietAfterTwoReconciles(Rewrite rewrite, boolean stamps) {
    Metadata team = Metadata.NONE.withLabel("team", "shop");
    Binding created = grant("b", "edit", "ann bo cy dee").withMetadata(team);
    Binding updated = grant("b", "edit", "ann bo cy").withMetadata(team);
    Binding replaced = grant("b", "view", "ann cy").withMetadata(team);
    RbacApplier operator = informedOperator(created, replaced);
    admitThrough(
        review -> {
          rewrite.applyTo(review);
          if (stamps) {
            review.metadata("annotations").addProperty("stamp", UUID.randomUUID().toString());
          }
        });

    for (Binding desired : List.of(created, updated, replaced)) {
      Report last = reconcileUntilQuiet(operator, desired);

      Laws.assertNoTemporaries(state(ns));
      assertThat(stored(desired).subjects())
          .contains(Subject.user("ann"))
          .filteredOn(subject -> !subject.name().equals("auditor"))
          .isSubsetOf(desired.subjects());
      // A bridge that loses a subject is not made, so that replace does not begin.
      assertThat(stored(desired).roleRef())
          .isEqualTo((rewrite == Rewrite.DROP_SUBJECT ? created : desired).roleRef());
      assertThat(last.failures())
          .extracting(Failure::reason)
          .isEqualTo(rewrite == Rewrite.NOTHING ? List.of() : List.of(Reason.CONFLICT));
    }
  }

  /** Reconciles once, and again when the callback asks. That second one must change nothing. */
  private Report reconcileUntilQuiet(RbacApplier operator, Binding desired) {
    recorder.clear();
    Report first = operator.apply(Bundle.of(desired));
    assertThat(recorder.writes()).as("%s", first).hasSizeLessThanOrEqualTo(10);
    awaitInformers();
    boolean called = told.remove(owner);
    // Only a record names an owner to the callback.
    if (stored(desired).metadata().annotations().containsKey(ReservedKeys.OWNERSHIP)) {
      assertThat(called).as("news of the first reconcile").isTrue();
    }

    recorder.clear();
    Report second = operator.apply(Bundle.of(desired));
    awaitInformers();
    assertThat(recorder.writes()).as("%s", second).noneMatch(ServerTest::changesState);
    assertThat(told).doesNotContain(owner);
    return second;
  }
}
