package dev.serac.settings;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  @ParameterizedTest
  @CsvSource({
    "jdbc:oracle:thin:scott/hunter2@h:1521/db, jdbc:oracle:thin:scott/***@h:1521/db",
    "jdbc:sqlserver://h;password={a; hunter2};user=u, jdbc:sqlserver://h;password=***;user=u",
    "jdbc:mysql://u:a@hunter2@h/db, jdbc:mysql://u:***@h/db"
  })
  void aPasswordIsHiddenInEachDriversFormOfUrl(String url, String shown) {
    assertThat(Secrets.hide(Settings.EMPTY, url)).isEqualTo(shown);
  }
}
