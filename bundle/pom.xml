<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.serac</groupId>
    <artifactId>serac-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>serac-spark-3.5_2.12</artifactId>
  <name>Serac for Spark 3.5</name>
  <description>The one jar that users add to Spark.</description>

  <dependencies>
    <dependency>
      <groupId>dev.serac</groupId>
      <artifactId>serac-sql-extensions</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- For Javadoc. -->
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- For the sources and Javadoc jars, so only after compiling. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>add-source</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <sources>
            <source>../format-core/src/main/java</source>
            <source>../connector/src/main/java</source>
            <source>../sql-extensions/src/main/java</source>
          </sources>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would shade the first one's result again. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <artifactSet>
            <!-- Spark ships every other dependency. Keep META-INF/NOTICE in step with this list. -->
            <includes>
              <include>dev.serac:*</include>
              <include>com.github.ben-manes.caffeine:caffeine</include>
              <include>org.apache.parquet:parquet-variant</include>
              <include>org.brotli:dec</include>
            </includes>
          </artifactSet>
          <relocations>
            <relocation>
              <pattern>com.github.benmanes.caffeine</pattern>
              <shadedPattern>dev.serac.shaded.caffeine</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.apache.parquet.variant</pattern>
              <shadedPattern>dev.serac.shaded.variant</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.brotli</pattern>
              <shadedPattern>dev.serac.shaded.brotli</shadedPattern>
            </relocation>
          </relocations>
          <filters>
            <filter>
              <artifact>*:*</artifact>
              <excludes>
                <exclude>module-info.*</exclude>
                <exclude>META-INF/DEPENDENCIES</exclude>
                <exclude>META-INF/LICENSE</exclude>
                <exclude>META-INF/maven/**</exclude>
              </excludes>
            </filter>
            <filter>
              <artifact>org.apache.parquet:*</artifact>
              <excludes>
                <exclude>META-INF/NOTICE</exclude>
              </excludes>
            </filter>
          </filters>
          <transformers>
            <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer"/>
            <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
            <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
              <resource>META-INF/LICENSE</resource>
              <file>${serac.root}/LICENSE</file>
            </transformer>
          </transformers>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <!-- The public packages, as in docs/java-api.md. -->
          <sourceFileIncludes>
            <include>dev/serac/catalog/*.java</include>
            <include>dev/serac/commit/*.java</include>
            <include>dev/serac/error/*.java</include>
            <include>dev/serac/filter/*.java</include>
            <include>dev/serac/metadata/*.java</include>
            <include>dev/serac/partition/*.java</include>
            <include>dev/serac/rows/*.java</include>
            <include>dev/serac/schema/*.java</include>
            <include>dev/serac/settings/*.java</include>
            <include>dev/serac/spark/*.java</include>
            <include>dev/serac/sql/*.java</include>
          </sourceFileIncludes>
          <!-- Finds all others as classes: their sources need the optional clients. -->
          <additionalOptions>-sourcepath .</additionalOptions>
          <doclint>none</doclint>
          <quiet>true</quiet>
        </configuration>
      </plugin>
      <plugin>
        <!-- The published pom has no parent and no dependencies, so Spark fetches one jar. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.6.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <outputDirectory>${project.build.directory}</outputDirectory>
          <flattenMode>ossrh</flattenMode>
          <pomElements>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
