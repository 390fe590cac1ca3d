package io.github.rbacapply;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.github.rbacapply");

  @Test
  void packagesFormNoCycle() {
    // A package and its own internal one are a unit. The shared internal ones each stand alone.
    slices()
        .matching("io.github.rbacapply.(*)..")
        .that(
            DescribedPredicate.describe(
                "are not shared internals", slice -> !slice.getNamePart(1).equals("internal")))
        .should()
        .beFreeOfCycles()
        .check(CORE);
    slices().matching("io.github.rbacapply.internal.(*)..").should().beFreeOfCycles().check(CORE);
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
    noClasses()
        .that()
        .resideOutsideOfPackages("..rbacapply.apply", "..rbacapply.client", "..rbacapply.manifest")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.nio.file..", "java.net..", "java.time..", "dev.failsafe..", "org.slf4j..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Thread.class, System.class, ExecutorService.class, Random.class)
        .check(CORE);
  }
}
