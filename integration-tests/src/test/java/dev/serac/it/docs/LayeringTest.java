package dev.serac.it.docs;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayeringTest {
  /** The packages that the manual lists, lowest first. Any other belongs to its nearest parent. */
  private static final List<String> LAYERS =
      Page.named("docs/architecture.md").column("Package").stream()
          .flatMap(cell -> Page.codeIn(cell).stream())
          .map(name -> "dev.serac." + name + ".")
          .toList();

  private static final JavaClasses PRODUCT = importProduct();

  private static JavaClasses importProduct() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    return new ClassFileImporter()
        .withImportOption(location -> !location.contains("/dev/serac/it/"))
        .importPackages("dev.serac");
  }

  /** The index of a class's layer, or -1 for a class outside them all. */
  private static int layer(JavaClass type) {
    return LAYERS.stream()
        .filter(type.getBaseComponentType().getName()::startsWith)
        .max(Comparator.comparingInt(String::length))
        .map(LAYERS::indexOf)
        .orElse(-1);
  }

  @Test
  void everyClassIsInALayer() {
    assertThat(PRODUCT).isNotEmpty().filteredOn(type -> layer(type) < 0).isEmpty();
  }

  @Test
  void everyLayerHasClasses() {
    assertThat(PRODUCT.stream().map(type -> type.getPackageName() + ".")).containsAll(LAYERS);
  }

  @Test
  void aPackageUsesOnlyThoseBeforeIt() {
    assertThat(
            PRODUCT.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> layer(use.getTargetClass()) > layer(use.getOriginClass()))
                .map(Dependency::getDescription))
        .isEmpty();
  }

  @Test
  void formatCoreKnowsNothingOfSpark() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.serac.spark..", "dev.serac.sql..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "scala..")
        .check(PRODUCT);
  }

  @Test
  void theProductKnowsNothingOfApacheIceberg() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.iceberg..")
        .check(PRODUCT);
  }
}
