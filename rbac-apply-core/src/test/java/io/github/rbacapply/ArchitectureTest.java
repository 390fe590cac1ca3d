package io.github.rbacapply;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import io.github.rbacapply.merge.Merge;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.github.rbacapply");

  /**
   * Each package is a slice, and every class is in one. Merge has its own: it was released in the
   * package of the types that the engine is built from, and is the pure door to that engine.
   */
  private static final SliceAssignment PACKAGES =
      new SliceAssignment() {
        @Override
        public SliceIdentifier getIdentifierOf(JavaClass type) {
          return SliceIdentifier.of(
              type.isEquivalentTo(Merge.class) ? type.getName() : type.getPackageName());
        }

        @Override
        public String getDescription() {
          return "packages";
        }
      };

  @Test
  void packagesFormNoCycle() {
    slices().assignedFrom(PACKAGES).should().beFreeOfCycles().check(CORE);
  }

  @Test
  void internalsLiveUnderOnePackage() {
    assertThat(CORE.stream().map(JavaClass::getPackageName))
        .noneMatch(name -> name.contains(".internal") && !name.contains("rbacapply.internal."));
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
      "..internal.read",
      "..internal.http",
      "..internal.watch",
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
