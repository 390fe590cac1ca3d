package io.github.rbacapply;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.rbacapply.merge.Merge;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.github.rbacapply");

  /** Each package may use only those before it. */
  private static final List<String> PACKAGES =
      List.of(
          "text",
          "model",
          "json",
          "record",
          "access",
          "rewrite",
          "manifest",
          "merge",
          "plan",
          "cluster",
          "watch",
          "apply",
          "client");

  @Test
  void packagesImportInOneDirection() {
    assertThat(CORE.stream().flatMap(type -> type.getDirectDependenciesFromSelf().stream()))
        .filteredOn(use -> rank(use.getTargetClass()) > rank(use.getOriginClass()))
        .isEmpty();
    assertThat(CORE)
        .filteredOn(type -> rank(type) < 0)
        .extracting(JavaClass::getSimpleName)
        .containsOnly("Internal", "Lazy", "package-info");
  }

  @Test
  void aDecisionAboutOneObjectReachesNothingOfThePlanner() {
    assertThat(
            CORE.get(Merge.class).getTransitiveDependenciesFromSelf().stream()
                .map(use -> use.getTargetClass().getPackageName()))
        .contains("io.github.rbacapply.record")
        .doesNotContain("io.github.rbacapply.plan");
  }

  @Test
  void theApiShowsNothingInternal() {
    assertThat(
            CORE.stream()
                .filter(ArchitectureTest::isApi)
                .flatMap(type -> type.getCodeUnits().stream()))
        .filteredOn(
            member ->
                member.getModifiers().contains(JavaModifier.PUBLIC)
                    && !member.isAnnotatedWith(Internal.class))
        .isNotEmpty()
        .allSatisfy(
            member ->
                assertThat(member.getAllInvolvedRawTypes())
                    .as(member.getFullName())
                    .filteredOn(type -> rank(type) >= 0)
                    .allMatch(ArchitectureTest::isApi));
  }

  private static boolean isApi(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && !type.isAnnotatedWith(Internal.class)
        && type.getEnclosingClass().map(ArchitectureTest::isApi).orElse(true);
  }

  private static int rank(JavaClass type) {
    return PACKAGES.indexOf(type.getPackageName().replace("io.github.rbacapply.", ""));
  }

  @Test
  void noTwoClassesHaveOneName() {
    assertThat(CORE.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  @Test
  void staticFieldsAreFinal() {
    fields().that().areStatic().should().haveModifier(JavaModifier.FINAL).check(CORE);
  }

  @Test
  void onlyTheClientPackageKnowsTheOfficialClient() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..rbacapply.client")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.kubernetes..", "okhttp3..")
        .check(CORE);
  }

  @Test
  void pureCodeHasNoIoClockThreadOrRetry() {
    String[] impure = {
      "..rbacapply.apply",
      "..rbacapply.client",
      "..rbacapply.cluster",
      "..rbacapply.watch",
      "..rbacapply.manifest"
    };
    noClasses()
        .that()
        .resideOutsideOfPackages(impure)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(impure)
        .orShould()
        .dependOnClassesThat()
        .resideInAnyPackage("java.nio.file..", "java.net..", "java.time..", "org.slf4j..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Thread.class, System.class, ExecutorService.class, Random.class)
        .check(CORE);
  }
}
