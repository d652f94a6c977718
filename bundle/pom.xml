<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.serac</groupId>
    <artifactId>serac-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>serac-spark-3.5_2.12</artifactId>
  <description>The one jar that users add to Spark.</description>

  <dependencies>
    <dependency>
      <groupId>dev.serac</groupId>
      <artifactId>serac-sql-extensions</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
