package dev.serac.it.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

  static List<Page> pages() {
    return Page.all();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFileAndAHeading(Page page) {
    for (MatchResult link : LINK.matcher(page.prose()).results().toList()) {
      Path target =
          link.group(1).isEmpty() ? page.path() : page.path().resolveSibling(link.group(1));
      assertThat(target).as("%s links to %s", page, link.group(1)).exists();
      if (link.group(2) != null) {
        assertThat(anchors(new Page(target)))
            .as("%s links to %s", page, link.group(1))
            .contains(link.group(2));
      }
    }
  }

  @Test
  void theReadmeLeadsToEveryPage() {
    String readme = Page.named("README.md").text();
    assertThat(pages())
        .filteredOn(page -> !readme.contains("](" + page + ")"))
        .containsExactly(Page.named("README.md"));
  }

  private static List<String> anchors(Page page) {
    return page.prose()
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(
            heading ->
                heading.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
        .toList();
  }
}
