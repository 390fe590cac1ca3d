package io.github.rbacapply.testkit;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.github.rbacapply.internal.testkit.server.BackEnds;
import io.github.rbacapply.internal.testkit.server.Server;
import io.github.rbacapply.internal.testkit.server.Settings;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What {@link RealCluster} does. */
final class RealClusterExtension
    implements ExecutionCondition,
        BeforeAllCallback,
        BeforeEachCallback,
        AfterEachCallback,
        ParameterResolver {
  private static final Logger log = LoggerFactory.getLogger(RealClusterExtension.class);
  private static final Namespace STORE = Namespace.create(RealClusterExtension.class);

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    Optional<String> reasonToSkip = run(context).backEnds.reasonToSkip();
    if (reasonToSkip.isPresent()) {
      return ConditionEvaluationResult.disabled(reasonToSkip.get());
    }
    // Quarkus boots in a callback that may come before ours, but conditions come before them all.
    if (context.getTestMethod().isEmpty()) {
      quarkus(context).ifPresent(application -> install(context, application.cluster));
    }
    return ConditionEvaluationResult.enabled("A cluster is at hand or required");
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    prepare(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    quarkus(context).ifPresent(QuarkusApplication::requireOnTheTestsCluster);
    prepare(context);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    quarkus(context).ifPresent(QuarkusApplication::requireNoDenial);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == TestCluster.class;
  }

  @Override
  public TestCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return cluster(context);
  }

  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  private static void prepare(ExtensionContext context) {
    TestCluster cluster = cluster(context);
    annotation(context).ifPresent(own -> cluster.startControllers(own.controllers()));
    install(context, cluster);
  }

  /** A class's manifests are installed for each test too, since each has its own namespace. */
  private static void install(ExtensionContext context, TestCluster cluster) {
    context.getParent().ifPresent(parent -> install(parent, cluster));
    annotation(context).ifPresent(each -> cluster.install(each.install()));
  }

  private static Optional<RealCluster> annotation(ExtensionContext context) {
    return AnnotationSupport.findAnnotation(context.getElement(), RealCluster.class);
  }

  private static TestCluster cluster(ExtensionContext context) {
    Optional<QuarkusApplication> quarkus = quarkus(context);
    Server server = run(context).server();
    return Stores.getOrCreate(
        context,
        STORE,
        () ->
            quarkus
                .map(application -> application.cluster.inTheSameNamespace())
                .orElseGet(() -> TestCluster.sharing(server)),
        TestCluster.class);
  }

  private static Optional<QuarkusApplication> quarkus(ExtensionContext context) {
    List<String> runAs = runAs(context);
    if (!QuarkusApplication.isUnderTest(context.getRequiredTestClass())) {
      checkState(
          runAs.isEmpty(),
          "runAs is for a @QuarkusTest. Start any other operator on a client from ShippedOperator.installIn.");
      return Optional.empty();
    }
    Server server = run(context).server();
    QuarkusApplication application =
        Stores.getOrCreateForSession(
            context, STORE, () -> new QuarkusApplication(server, runAs), QuarkusApplication.class);
    application.requireRunningAs(runAs);
    return Optional.of(application);
  }

  /** The outermost class has the say, since the application boots for it. */
  private static List<String> runAs(ExtensionContext context) {
    return context
        .getParent()
        .map(RealClusterExtension::runAs)
        .filter(outer -> !outer.isEmpty())
        .orElseGet(() -> annotation(context).map(own -> List.of(own.runAs())).orElse(List.of()));
  }

  private static Run run(ExtensionContext context) {
    return Stores.getOrCreateForSession(context, STORE, Run::new, Run.class);
  }

  /** The server of one test run. A failed start is remembered, not tried again for every test. */
  private static final class Run implements AutoCloseable {
    private final BackEnds backEnds = BackEnds.choose(Settings.current());
    private @Nullable Server server;
    private @Nullable RuntimeException failure;

    Run() {
      // Build tools rarely print why a test was skipped.
      backEnds.reasonToSkip().ifPresent(reason -> log.warn("Skipping cluster tests. {}", reason));
    }

    synchronized Server server() {
      if (server == null && failure == null) {
        try {
          server = backEnds.start();
        } catch (RuntimeException e) {
          failure = e;
        }
      }
      if (server == null) {
        throw new IllegalStateException(requireNonNull(failure).getMessage(), failure);
      }
      return server;
    }

    @Override
    public synchronized void close() {
      if (server != null) {
        server.close();
      }
    }
  }
}
