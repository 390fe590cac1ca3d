package io.github.rbacapply.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a JUnit 5 test or class against a real API server, given as a {@link TestCluster} parameter.
 *
 * <pre>
 * &#64;RealCluster(install = "deploy/crd.yaml")
 * class WidgetOperatorTest {
 *   &#64;Test
 *   void widget_getsItsAccount(TestCluster cluster) {
 *     new WidgetOperator(cluster.fabric8().admin()).start();
 *     // Create a Widget in cluster.namespace(), and wait for the result.
 *   }
 * }
 * </pre>
 *
 * <p>One server serves all the tests in a JVM. Each test has its own namespace, which its
 * {@code @BeforeEach} and {@code @AfterEach} methods share. Cluster-scoped objects stay for the
 * rest of the run, so put the namespace in their names.
 *
 * <p>On a {@code QuarkusTest} class, it points the application at this server before it boots.
 *
 * <p>{@link TestCluster#startReal} lists the back ends. With none at hand the tests are skipped,
 * unless {@code CI=true} is set or a back end is named: then they fail.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(RealClusterExtension.class)
public @interface RealCluster {
  /** Returns the controllers to run until the annotated test or class ends. */
  Controller[] controllers() default {};

  /**
   * Returns the manifests to {@linkplain TestCluster#install install} before each test, as in
   * {@code @RealCluster(install = "deploy/crd.yaml")}: files, folders or resources.
   */
  String[] install() default {};

  /**
   * Returns the manifests of a {@link ShippedOperator}, as whose account the application of a
   * {@code QuarkusTest} is to run. A test then fails if the application is denied anything. By
   * default it is an administrator of the test's cluster.
   */
  String[] runAs() default {};
}
