package dev.benchstream;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.List;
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

  /** Every package at any depth. One named {@code internal} is part of the package around it. */
  private static final SliceAssignment PACKAGES =
      new SliceAssignment() {
        @Override
        public SliceIdentifier getIdentifierOf(JavaClass type) {
          String name = type.getPackageName();
          return !name.startsWith("dev.benchstream.") || isForwarder(type)
              ? SliceIdentifier.ignore()
              : SliceIdentifier.of(name.replaceFirst("(?<!benchstream)\\.internal$", ""));
        }

        @Override
        public String getDescription() {
          return "packages";
        }
      };

  /** A released class that has moved, and is kept only for programs that name it. */
  private static boolean isForwarder(JavaClass type) {
    return type.isAnnotatedWith(Deprecated.class)
        || type.getEnclosingClass().filter(ArchitectureTest::isForwarder).isPresent();
  }

  @Test
  void packagesFormNoCycles() {
    slices().assignedFrom(PACKAGES).should().beFreeOfCycles().check(MAIN);
  }

  // Two released signatures pin an arrow each, and nothing else may follow them.
  @ParameterizedTest
  @CsvSource({
    "catalog,alert,",
    "kafka,alert,",
    "kafka,config,TopicSettings",
    "http,catalog,Page",
    "internal,*,"
  })
  void noArrowPointsBackward(String from, String to, String pinned) {
    List<String> arrows =
        MAIN.stream()
            .filter(
                type -> (type.getPackageName() + ".").startsWith("dev.benchstream." + from + "."))
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .map(arrow -> arrow.getTargetClass().getName())
            .filter(
                name ->
                    name.matches(
                        "dev\\.benchstream\\."
                            + to.replace("*", "(?!schemas|internal)\\w+")
                            + "\\..*"))
            .filter(name -> !name.matches(".*\\." + pinned + "(\\$.*)?"))
            .toList();

    assertThat(arrows).isEmpty();
  }

  @Test
  void noChainWaitsForAnother() {
    List<String> waits =
        MAIN.stream()
            .filter(
                type ->
                    type.getPackageName()
                        .matches("dev\\.benchstream\\.(pipeline.*|kafka\\.internal)"))
            .flatMap(type -> type.getMethodCallsFromSelf().stream())
            .filter(
                call ->
                    call.getTarget()
                        .getFullName()
                        .matches(
                            ".*(\\.(block\\w*|wait|await|sleep|toStream|toIterable|catchUp\\w*)|Future\\.(join|get))\\(.*"))
            .map(call -> call.getOriginOwner().getSimpleName() + "." + call.getOrigin().getName())
            .toList();

    // The first is the server's shutdown, and the others are for HTTP routes.
    assertThat(waits)
        .containsExactlyInAnyOrder("Supervisor.close", "Wiring.catchUp", "Wiring.catchUpTo");
  }
}
