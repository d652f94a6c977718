package dev.serac.it.solo;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import org.junit.jupiter.api.Test;

class ClassPathTest {
  @Test
  void apacheIcebergIsAbsent() {
    assertThatExceptionOfType(ClassNotFoundException.class)
        .isThrownBy(() -> Class.forName("org.apache.iceberg.Table"));
  }
}
