package io.github.rbacapply.internal.testkit.server;

import java.io.IOException;
import java.util.Optional;

/** One way to get a real API server. */
interface BackEnd {
  /** Returns the value of {@code rbacapply.cluster} that selects it. */
  String name();

  /** Returns what this machine lacks and how to get it, or nothing if the back end can be tried. */
  Optional<String> obstacle();

  /** Returns whether only a try shows that it works here, as with rootless or nested Docker. */
  default boolean mayFailWithoutObstacle() {
    return false;
  }

  Server start() throws IOException;
}
