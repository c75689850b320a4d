package dev.benchstream;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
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
    slices().matching("dev.benchstream.(**)").should().beFreeOfCycles().check(MAIN);
  }

  @Test
  void everyPackageSaysItsJobAndNoneIsInternal() throws IOException {
    noClasses().should().resideInAPackage("..internal..").check(MAIN);
    Path root = Path.of(System.getProperty("project.root"));
    for (String module : List.of("schemas/src", "ingest/src", "analyze/src", "src")) {
      try (Stream<Path> files = Files.walk(root.resolve(module).resolve("main/java"))) {
        files
            .filter(file -> file.toString().endsWith(".java"))
            .forEach(file -> assertThat(file.resolveSibling("package-info.java")).exists());
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"kafka", "http", "catalog", "alert"})
  void thePartsOfAServerKnowNothingOfWhatDrivesThem(String part) {
    noClasses()
        .that()
        .resideInAPackage("dev.benchstream." + part + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            Stream.of("http", "catalog", "alert", "config", "pipeline", "api", "server", "cli")
                .filter(other -> !other.equals(part))
                .map(other -> "dev.benchstream." + other + "..")
                .toArray(String[]::new))
        .check(MAIN);
  }

  @Test
  void noChainWaitsForAnother() {
    List<String> waits =
        MAIN.stream()
            .filter(type -> type.getPackageName().matches("dev\\.benchstream\\.pipeline.*"))
            .flatMap(type -> type.getMethodCallsFromSelf().stream())
            .filter(
                call ->
                    call.getTarget()
                        .getFullName()
                        .matches(
                            ".*(\\.(block\\w*|wait|await|sleep|toStream|toIterable|catchUp\\w*)|Future\\.(join|get))\\(.*"))
            .map(call -> call.getOriginOwner().getSimpleName() + "." + call.getOrigin().getName())
            .toList();

    // The server's shutdown; the judge's wait for its own threads, which is compiled twice as it is
    // in a finally block; and two for HTTP routes.
    assertThat(waits)
        .containsExactlyInAnyOrder(
            "Supervisor.close",
            "SweepPasses.of",
            "SweepPasses.of",
            "Wiring.catchUp",
            "Wiring.catchUpTo");
  }
}
