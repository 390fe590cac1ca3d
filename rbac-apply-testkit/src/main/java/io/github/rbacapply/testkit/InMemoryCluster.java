package io.github.rbacapply.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each JUnit 5 test a new {@linkplain TestCluster#inMemory in-memory cluster}, as a {@link
 * TestCluster} parameter that its {@code @BeforeEach} and {@code @AfterEach} methods share.
 *
 * <pre>
 * &#64;InMemoryCluster
 * class ReconcilerTest {
 *   &#64;Test
 *   void reconciles(TestCluster cluster) {
 *     new MyReconciler(cluster.admin()).reconcile(cluster.namespace());
 *   }
 * }
 * </pre>
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(InMemoryClusterExtension.class)
public @interface InMemoryCluster {}
