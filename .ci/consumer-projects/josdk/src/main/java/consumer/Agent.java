package consumer;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;

@Group("example.com")
@Version("v1")
public class Agent extends CustomResource<Void, Agent.Status> implements Namespaced {
  public record Status(List<io.fabric8.kubernetes.api.model.Condition> conditions) {}
}
