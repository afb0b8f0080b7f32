package dev.linger;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses AGENT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.linger");
  private static final List<String> STEPS =
      List.of(
          "collections",
          "policy",
          "host",
          "instrument",
          "source",
          "sampling",
          "offheap",
          "chains",
          "recording",
          "operation",
          "dump",
          "entry");

  @Test
  void aStepKnowsOnlyTheStepsBeforeIt() {
    for (int i = 0; i < STEPS.size() - 1; i++) {
      String[] later =
          STEPS.subList(i + 1, STEPS.size()).stream()
              .map(step -> "dev.linger.agent." + step + "..")
              .toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage("dev.linger.agent." + STEPS.get(i) + "..")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(later)
          .check(AGENT);
    }
  }

  @Test
  void thePackagesInsideAStepFormNoCycle() {
    for (String step : List.of("chains", "dump")) {
      slices()
          .matching("dev.linger.agent.(**)")
          .should()
          .beFreeOfCycles()
          .check(AGENT.that(resideInAPackage("dev.linger.agent." + step + "..")));
    }
  }

  @Test
  void nativeRecordsGoFromIntakeToStateToQueries() {
    noClasses()
        .that()
        .resideInAPackage("..offheap.intake")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..offheap.state", "..offheap", "..offheap.query")
        .check(AGENT);
    noClasses()
        .that()
        .resideInAPackage("..offheap.state")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..offheap", "..offheap.query")
        .check(AGENT);
    noClasses()
        .that()
        .resideInAPackage("..offheap")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..offheap.query")
        .check(AGENT);
  }

  /** The compiler copies a constant into the class that uses it, so this reads the sources. */
  @Test
  void whatGathersEvidenceBorrowsNoThresholdOfTheVerdict() throws IOException {
    for (String step : STEPS.subList(0, STEPS.indexOf("dump"))) {
      try (Stream<Path> files = Files.walk(Path.of("src/main/java/dev/linger/agent", step))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          assertThat(Files.readAllLines(file))
              .as("%s", file)
              .noneMatch(
                  line ->
                      line.matches(".*events\\.verdict\\.(?!common\\.(Units|Lists|Median);).*"));
        }
      }
    }
    assertThat(Path.of("src/main/java/dev/linger/agent/dump/searches/SearchSequence.java"))
        .content()
        .doesNotContain("events.verdict.");
  }

  @Test
  void onlyTheWiringKnowsWhichSourcesThereAre() {
    for (String source : List.of("..source.bytecode", "..source.jvm")) {
      classes()
          .that()
          .resideInAPackage(source)
          .should()
          .onlyHaveDependentClassesThat()
          .resideInAnyPackage(source, "..entry")
          .check(AGENT);
    }
  }

  @Test
  void hookPointsAndTheirSwitchesBelongToTheBytecodeSource() {
    classes()
        .that()
        .haveNameMatching(".*\\.HookAllocation.*")
        .should()
        .onlyHaveDependentClassesThat()
        .resideInAnyPackage("dev.linger.hook", "..source.bytecode", "..entry")
        .check(AGENT);
  }

  @Test
  void theHooksUseNothingButTheJdk() {
    classes()
        .that()
        .resideInAPackage("dev.linger.hook")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.linger.hook", "java..", "jdk.internal..", "org.jspecify..")
        .check(AGENT);
  }

  @Test
  void theFacadeReachesTheEngineThroughJdkTypesOnly() {
    classes()
        .that()
        .resideInAnyPackage("dev.linger", "dev.linger.agent.boot")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.linger",
            "dev.linger.agent.boot",
            "java..",
            "jdk.internal..",
            "com.sun.tools.attach",
            "org.jspecify..")
        .check(AGENT);
  }

  @Test
  void theVmThreadNeverCallsJfr() {
    noClasses()
        .that()
        .resideInAnyPackage("..operation", "..source..", "..sampling", "..offheap..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("jdk.jfr..", "..recording")
        .check(AGENT);
  }

  @Test
  void onlyTheHooksHaveStaticState() {
    fields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat()
        .resideOutsideOfPackage("dev.linger.hook")
        .should()
        .beFinal()
        .check(AGENT);
  }
}
