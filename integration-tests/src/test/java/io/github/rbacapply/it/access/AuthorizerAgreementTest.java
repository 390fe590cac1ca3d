package io.github.rbacapply.it.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Decision;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.TestCluster;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

@RealCluster(controllers = Controller.AGGREGATION)
class AuthorizerAgreementTest {
  private static final Logger LOG = LoggerFactory.getLogger(AuthorizerAgreementTest.class);

  @Test
  void randomRbac_tenThousandQuestions(TestCluster cluster) {
    List<String> namespaces =
        Stream.of(cluster.namespace(), cluster.newNamespace()).sorted().toList();
    long allowed = 0;
    for (int seed = 0; seed < 5; seed++) {
      var random = new RandomRbac(seed, namespaces);
      allowed +=
          compare(cluster, random.bundle(cluster.namespace() + "-" + seed + "r"), random, 2000);
    }
    LOG.info("Random RBAC: agreed on 10000 questions, {} allowed", allowed);
    assertThat(allowed).isBetween(3000L, 7000L);
  }

  @Test
  void corpusRbac(TestCluster cluster) throws IOException {
    var random = new RandomRbac(99, List.of("default", "kube-system", "team-a"));
    long allowed = 0;
    long asked = 200L * Corpus.files().size();
    for (String file : Corpus.files()) {
      allowed += compare(cluster, Corpus.bundle(file), random, 200);
    }
    LOG.info("Corpus RBAC: agreed on {} questions, {} allowed", asked, allowed);
    assertThat(allowed).isBetween(asked * 3 / 10, asked * 7 / 10);
  }

  /** Returns how many of the questions were allowed. */
  private static long compare(TestCluster cluster, Bundle bundle, RandomRbac random, int count) {
    try (var server = new Server(cluster)) {
      server.create(bundle);
      server.awaitAggregation();
      List<RbacObject> stored = server.rolesAndBindings();
      // The bundle's objects come last and so count, which leaves aggregation to the authorizer.
      var authorizer =
          Authorizer.of(ImmutableList.copyOf(Iterables.concat(stored, bundle.objects())));
      Map<ObjectKey, Role> roles =
          Maps.uniqueIndex(Iterables.filter(stored, Role.class), Role::key);
      List<Binding> bindings = bundle.objects(Binding.class);
      return Stream.generate(() -> random.question(bindings, roles))
          .limit(count)
          .toList()
          .parallelStream()
          .filter(
              question -> {
                boolean allowed =
                    cluster.allows(
                        question.identity(), question.request().asSent(ResourceCatalog.builtIn()));
                Decision decision = authorizer.explain(question.identity(), question.request());
                assertThat(authorizer.allows(question.identity(), question.request()))
                    .as("%s", decision)
                    .isEqualTo(allowed)
                    .isEqualTo(decision.isAllowed());
                return allowed;
              })
          .count();
    }
  }
}
