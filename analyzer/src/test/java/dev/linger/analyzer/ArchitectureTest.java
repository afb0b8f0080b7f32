package dev.linger.analyzer;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.linger.analyzer");

  @Test
  void dataGoesFromReadersThroughTheModelToFormats() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("cli")
        .definedBy("..analyzer.cli")
        .layer("process")
        .definedBy("..analyzer.process")
        .layer("format")
        .definedBy("..analyzer.format")
        .layer("explain")
        .definedBy("..analyzer.explain")
        .layer("read")
        .definedBy("..analyzer.read")
        .layer("dump")
        .definedBy("..analyzer.dump")
        .layer("hprof")
        .definedBy("..analyzer.hprof")
        .layer("jdk")
        .definedBy("..analyzer.jdk")
        .layer("model")
        .definedBy("..analyzer.model")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("process")
        .mayNotAccessAnyLayer()
        .whereLayer("model")
        .mayNotAccessAnyLayer()
        .whereLayer("format")
        .mayOnlyAccessLayers("explain", "model")
        .whereLayer("explain")
        .mayOnlyAccessLayers("model")
        .whereLayer("hprof")
        .mayNotAccessAnyLayer()
        .whereLayer("dump")
        .mayOnlyAccessLayers("hprof", "model")
        .whereLayer("jdk")
        .mayOnlyAccessLayers("model")
        .whereLayer("read")
        .mayOnlyAccessLayers("jdk", "model")
        .check(CLASSES);
  }

  @Test
  void theModelDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage("..analyzer.model")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.io..", "java.nio..", "jdk.jfr..")
        .check(CLASSES);
  }

  @Test
  void onlyTheCommandLineNeedsPicocli() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..analyzer.cli")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("picocli..")
        .check(CLASSES);
  }
}
