package dev.benchstream;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
          .importPackages("dev.benchstream");

  @ParameterizedTest
  @CsvSource({"ingest,analyze", "analyze,ingest"})
  void readingAndJudgingKnowNothingOfEachOtherOrOfTransport(String module, String other) {
    noClasses()
        .that()
        .resideInAPackage("dev.benchstream." + module + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.benchstream." + other + "..",
            "org.apache.kafka..",
            "java.sql..",
            "java.net.http..",
            "reactor.netty..")
        .check(MAIN);
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.kafka..,kafka",
    "kafka..,kafka",
    "java.sql..,catalog",
    "picocli..,cli",
    "org.apache.avro..,schemas.avro"
  })
  void eachTechnologyHasOneHome(String technology, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.benchstream." + home + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(technology)
        .check(MAIN);
  }

  @Test
  void packagesFormNoCycles() {
    slices().matching("dev.benchstream.(*)..").should().beFreeOfCycles().check(MAIN);
  }
}
