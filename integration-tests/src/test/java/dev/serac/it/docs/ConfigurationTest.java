package dev.serac.it.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.error.SeracException;
import dev.serac.metadata.TableDefinition;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.spark.SeracCatalog;
import dev.serac.sql.SeracExtensions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds docs/configuration.md to the names that the code reads, both ways. */
class ConfigurationTest {
  private static final Page PAGE = Page.named("docs/configuration.md");
  private static final String SESSION = "spark.sql.iceberg.";
  private static final String PROPERTY =
      "(write|read|commit|history|gc|serac|schema|spark\\.sql\\.iceberg|spark\\.wap)\\.[\\w.-]+";
  private static final String OPTION = "[a-z]+(-[a-z]+)+\\.?";

  /** The classes that read options. Those that define tables or commit name other things alike. */
  private static final String READS_OPTIONS =
      "dev/serac/spark/(?!ddl/|IcebergAlias|rowlevel/ChangeCommit).*";

  private static List<Literals> code;

  @BeforeAll
  static void readTheCode() throws Exception {
    code = Literals.ofModules(Schema.class, SeracCatalog.class, SeracExtensions.class);
  }

  private static Set<String> literals(String classes) {
    return code.stream()
        .filter(literals -> literals.className().matches(classes))
        .flatMap(literals -> literals.strings().stream())
        .collect(Collectors.toSet());
  }

  /** The names under a heading. A family such as {@code table-default.KEY} ends in its dot. */
  private static Stream<String> documented(String heading) {
    return PAGE.column(heading).stream()
        .flatMap(cell -> Page.codeIn(cell).stream())
        .map(name -> name.replaceFirst("(KEY|NAME)$", ""));
  }

  private static List<String> documented() {
    return Stream.concat(
            Stream.of("Setting", "Option", "Table property").flatMap(ConfigurationTest::documented),
            documented("Session setting")
                .map(name -> name.startsWith("spark.") ? name : SESSION + name))
        .toList();
  }

  @Test
  void everyNameInTheCodeIsOnThePage() {
    List<String> documented = documented();
    Stream<String> used =
        Stream.concat(
            literals(".*").stream().filter(text -> text.matches(PROPERTY)),
            literals(READS_OPTIONS).stream().filter(text -> text.matches(OPTION)));

    assertThat(used)
        .hasSizeGreaterThan(100)
        .filteredOn(
            name -> !documented.contains(name) && !PAGE.text().contains("property `" + name + "`"))
        .filteredOn(
            name ->
                documented.stream()
                    .noneMatch(whole -> name.endsWith(".") && whole.startsWith(name)))
        .isEmpty();
  }

  @Test
  void everyNameOnThePageIsInTheCode() {
    Set<String> literals = literals(".*");
    // The code joins these to a name at run time.
    String joined =
        "^" + Pattern.quote(SESSION) + "(?=compression-)|(?<=^(parquet|orc|avro))-enabled$";

    assertThat(documented())
        .filteredOn(name -> !literals.contains(name.replaceFirst(joined, "")))
        .isEmpty();
  }

  @Test
  void whatIsSaidToHaveNoEffectIsNotRead() {
    assertThat(documented("Ignored").flatMap(name -> Stream.of(name, SESSION + name)))
        .doesNotContainAnyElementsOf(literals(".*"));
  }

  @Test
  void everyTablePropertyButThoseOfFreeTextRefusesNonsense() {
    assertThat(documented("Table property").filter(ConfigurationTest::takesNonsense))
        .containsExactlyInAnyOrder(
            "write.data.path",
            "write.object-storage.path",
            "write.folder-storage.path",
            "write.metadata.path",
            "write.location-provider.impl",
            "write.orc.bloom.filter.columns",
            "serac.txn.",
            "serac.imported-from");
  }

  private static boolean takesNonsense(String name) {
    try {
      TableDefinition.of(Schema.of(Field.optional(1, "id", Primitive.INT)))
          .withProperties(Map.of(name.endsWith(".") ? name + "id" : name, "nonsense"))
          .creation("uuid", "/table");
      return true;
    } catch (SeracException refused) {
      return false;
    }
  }
}
