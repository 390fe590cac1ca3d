package io.github.rbacapply.josdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.github.rbacapply.apply.Event;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.text.Text;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes conditions and events for the primaries of one dependent. */
final class StatusWriter {
  private static final Logger LOG = LoggerFactory.getLogger(RbacDependent.class);
  private static final int MOST_EVENTS = 20;

  private final KubernetesClient client;
  private final String manager;

  /** By UID and type, the last condition written, which the SDK's cache may not show yet. */
  private final Map<String, Map<String, Written>> written = new ConcurrentHashMap<>();

  /** A resourceVersion is opaque, so {@code over} is only ever compared for equality. */
  private record Written(Condition condition, String over) {}

  StatusWriter(KubernetesClient client, String manager) {
    this.client = client;
    this.manager = manager;
  }

  Condition condition(HasMetadata primary, String type, io.github.rbacapply.apply.Condition now) {
    Written last = lastWritten(primary, type);
    return Fabric8Models.toCondition(
        now, type, primary, last != null ? last.condition() : shownBy(primary, type));
  }

  void patchCondition(HasMetadata primary, String type, io.github.rbacapply.apply.Condition now) {
    Condition next = condition(primary, type, now);
    Written last = lastWritten(primary, type);
    // Any other version may be from before our write or after it, so both have to agree.
    boolean lags = last != null && last.over().equals(versionOf(primary));
    if ((last == null || next.equals(last.condition()))
        && (lags || next.equals(shownBy(primary, type)))) {
      return;
    }
    var patch = new GenericKubernetesResource();
    patch.setApiVersion(primary.getApiVersion());
    patch.setKind(primary.getKind());
    patch.setMetadata(new ObjectMetaBuilder().withName(primary.getMetadata().getName()).build());
    patch.setAdditionalProperty("status", Map.of("conditions", List.of(next)));
    var options =
        new PatchContext.Builder()
            .withPatchType(PatchType.SERVER_SIDE_APPLY)
            .withFieldManager("rbac-apply-" + type)
            .withForce(true)
            .build();
    try {
      client
          .resource(primary)
          .subresource("status")
          .patch(options, client.getKubernetesSerialization().asJson(patch));
    } catch (KubernetesClientException e) {
      // A CRD with no status subresource gives the same answer.
      if (e.getCode() == 404 && isGone(primary)) {
        return;
      }
      throw e;
    }
    written
        .computeIfAbsent(uidOf(primary), unused -> new ConcurrentHashMap<>())
        .put(type, new Written(next, versionOf(primary)));
  }

  private boolean isGone(HasMetadata primary) {
    return Primaries.read(client, primary.getClass(), ResourceID.fromResource(primary))
        .filter(now -> uidOf(now).equals(uidOf(primary)))
        .isEmpty();
  }

  void forget(HasMetadata primary) {
    written.remove(uidOf(primary));
  }

  /** Warnings come first, and a large bundle's last events are left out. */
  void record(HasMetadata primary, List<Event> events) {
    events.stream()
        .sorted(Comparator.comparing(event -> !event.type().equals("Warning")))
        .limit(MOST_EVENTS)
        .forEach(event -> record(primary, event.type(), event.reason(), event.message()));
  }

  void record(HasMetadata primary, String type, String reason, String message) {
    String namespace = Placement.namespaceOf(primary);
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    // A warning that every retry repeats has one name, and so is stored once.
    String identity = uidOf(primary) + message + (type.equals("Warning") ? "" : UUID.randomUUID());
    var event =
        new EventBuilder()
            .withNewMetadata()
            .withNamespace(namespace.isEmpty() ? "default" : namespace)
            .withName("rbac." + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)))
            .endMetadata()
            .withNewInvolvedObject()
            .withApiVersion(primary.getApiVersion())
            .withKind(primary.getKind())
            .withNamespace(primary.getMetadata().getNamespace())
            .withName(primary.getMetadata().getName())
            .withUid(uidOf(primary))
            .endInvolvedObject()
            .withNewSource(manager, null)
            .withType(type)
            .withReason(reason)
            .withMessage(message)
            .withFirstTimestamp(now)
            .withLastTimestamp(now)
            .withCount(1)
            .build();
    try {
      client.resource(event).create();
    } catch (KubernetesClientException e) {
      if (e.getCode() != 409) {
        LOG.warn(
            "An event on {} {} was not recorded: {}",
            primary.getKind(),
            primary.getMetadata().getName(),
            Text.printable(String.valueOf(e.getMessage())));
      }
    }
  }

  private @Nullable Written lastWritten(HasMetadata primary, String type) {
    return written.getOrDefault(uidOf(primary), Map.of()).get(type);
  }

  private @Nullable Condition shownBy(HasMetadata primary, String type) {
    var serialization = client.getKubernetesSerialization();
    Object conditions =
        serialization
            .convertValue(primary, GenericKubernetesResource.class)
            .get("status", "conditions");
    return (conditions instanceof List<?> list ? list : List.of())
        .stream()
            .map(each -> serialization.convertValue(each, Condition.class))
            .filter(each -> type.equals(each.getType()))
            .findFirst()
            .orElse(null);
  }

  private static String versionOf(HasMetadata resource) {
    return resource.getMetadata().getResourceVersion();
  }

  private static String uidOf(HasMetadata primary) {
    return primary.getMetadata().getUid();
  }
}
