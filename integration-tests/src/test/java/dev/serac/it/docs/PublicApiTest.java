package dev.serac.it.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the list of public types in docs/java-api.md to the code and to the Javadoc jar. */
class PublicApiTest {
  private static final Pattern OWN_TYPE = Pattern.compile("dev\\.serac\\.[a-z.]+[A-Z]\\w*");

  private static List<String> publicTypes() {
    Page page = Page.named("docs/java-api.md");
    List<String> packages = page.column("Package");
    List<String> names = new ArrayList<>();
    for (int i = 0; i < packages.size(); i++) {
      for (String type : Page.codeIn(page.column("Public types").get(i))) {
        names.add(Page.codeIn(packages.get(i)).get(0) + "." + type);
      }
    }
    return names;
  }

  /** All that a user of a type can see of it, as text. */
  private static Stream<String> signatures(Class<?> type) {
    return Stream.of(
            Stream.of(type.getGenericInterfaces()).map(Type::getTypeName),
            Stream.ofNullable(type.getGenericSuperclass()).map(Type::getTypeName),
            Stream.of(type.getConstructors()).map(Executable::toGenericString),
            Stream.of(type.getMethods()).map(Executable::toGenericString),
            Stream.of(type.getFields()).map(Field::toGenericString),
            Stream.of(type.getDeclaredClasses())
                .filter(nested -> Modifier.isPublic(nested.getModifiers()))
                .flatMap(PublicApiTest::signatures))
        .flatMap(Function.identity());
  }

  @Test
  void thePublicTypesNeedNoOthers() throws ClassNotFoundException {
    List<String> listed = publicTypes();
    List<String> signatures = new ArrayList<>();
    for (String name : listed) {
      signatures(Class.forName(name)).forEach(signatures::add);
    }

    assertThat(signatures)
        .isNotEmpty()
        .filteredOn(
            text ->
                OWN_TYPE.matcher(text).results().anyMatch(type -> !listed.contains(type.group())))
        .isEmpty();
  }

  @Test
  void theJavadocJarCoversExactlyThem() {
    assertThat(
            Pattern.compile("<include>(dev/serac/.*)\\.java</include>")
                .matcher(Page.named("bundle/pom.xml").text())
                .results()
                .map(include -> include.group(1).replace('/', '.')))
        .containsExactlyElementsOf(publicTypes());
  }
}
