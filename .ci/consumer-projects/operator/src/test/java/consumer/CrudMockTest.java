package consumer;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Subject;
import java.util.List;
import org.junit.jupiter.api.Test;

@EnableKubernetesMockClient(crud = true)
class CrudMockTest {
  KubernetesClient client;

  @Test
  void createRepeatReplacePruneUpdateAndDeleteAll() {
    var operator = new WidgetOperator(client);
    RbacApplier mine = operator.applierFor("w");

    mine.apply(operator.desired("a", "view")).orThrow();
    assertEquals(List.of(), mine.apply(operator.desired("a", "view")).orThrow().written());
    mine.apply(operator.desired("a", "edit")).orThrow();
    assertEquals(List.of("a edit [a]"), bindings());

    Bundle next = operator.desired("b", "view");
    mine.apply(next).orThrow();
    assertEquals(List.of("b view [b]"), bindings());

    Binding binding = next.objects(Binding.class).get(0);
    mine.apply(Bundle.of(binding.withSubjects(List.of(Subject.user("ann"))))).orThrow();
    assertEquals(List.of("b view [ann]"), bindings());

    mine.deleteAll().orThrow();
    assertEquals(List.of(), bindings());
    assertEquals(List.of(), client.serviceAccounts().list().getItems());
  }

  private List<String> bindings() {
    return client.rbac().roleBindings().list().getItems().stream()
        .map(
            binding ->
                "%s %s %s"
                    .formatted(
                        binding.getMetadata().getName(),
                        binding.getRoleRef().getName(),
                        binding.getSubjects().stream().map(subject -> subject.getName()).toList()))
        .toList();
  }
}
