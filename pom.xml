<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd"
         child.project.url.inherit.append.path="false">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.github.rbacapply</groupId>
  <artifactId>rbac-apply-parent</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>

  <name>rbac-apply</name>
  <description>Applies Kubernetes RBAC idempotently.</description>
  <url>https://github.com/rbacapply/rbac-apply</url>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
      <distribution>repo</distribution>
    </license>
  </licenses>

  <developers>
    <developer>
      <name>The rbac-apply maintainers</name>
    </developer>
  </developers>

  <scm child.scm.connection.inherit.append.path="false" child.scm.url.inherit.append.path="false">
    <connection>scm:git:https://github.com/rbacapply/rbac-apply.git</connection>
    <url>https://github.com/rbacapply/rbac-apply</url>
  </scm>

  <modules>
    <module>rbac-apply-core</module>
    <module>rbac-apply-testkit</module>
    <module>rbac-apply-fabric8</module>
    <module>rbac-apply-josdk</module>
    <module>integration-tests</module>
    <module>integration-tests-josdk</module>
    <module>examples/quickstart</module>
    <module>examples/cli</module>
    <module>examples/operator</module>
    <module>examples/josdk-operator</module>
    <module>benchmarks</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- The time of every file in a jar, fixed so that a commit always builds the same bytes. -->
    <project.build.outputTimestamp>2026-12-31T00:00:00Z</project.build.outputTimestamp>
    <official-client.version>27.0.1</official-client.version>
    <fabric8.version>7.8.0</fabric8.version>
    <josdk.version>5.5.0</josdk.version>
    <google-java-format.version>1.28.0</google-java-format.version>
    <!-- What -Pimage does in the example operators: buildTar writes a file, and build pushes. -->
    <image.goal>buildTar</image.goal>
    <!-- Test classes are shared out among JVMs. Each starts its own server, so none disturbs another. -->
    <forkCount>2</forkCount>
    <!-- Some of these tests wait for quiet or for a watch to end, and leave their core to another JVM. -->
    <testkit.forkCount>3</testkit.forkCount>
    <integration.forkCount>4</integration.forkCount>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.github.rbacapply</groupId>
        <artifactId>rbac-apply-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.rbacapply</groupId>
        <artifactId>rbac-apply-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.kubernetes</groupId>
        <artifactId>client-java</artifactId>
        <version>${official-client.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.rbacapply</groupId>
        <artifactId>rbac-apply-fabric8</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.rbacapply</groupId>
        <artifactId>rbac-apply-josdk</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.javaoperatorsdk</groupId>
        <artifactId>operator-framework-core</artifactId>
        <version>${josdk.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quarkiverse.operatorsdk</groupId>
        <artifactId>quarkus-operator-sdk-annotations</artifactId>
        <version>7.8.0</version>
      </dependency>
      <dependency>
        <groupId>io.fabric8</groupId>
        <artifactId>kubernetes-client-api</artifactId>
        <version>${fabric8.version}</version>
      </dependency>
      <dependency>
        <groupId>io.fabric8</groupId>
        <artifactId>kubernetes-client</artifactId>
        <version>${fabric8.version}</version>
      </dependency>
      <dependency>
        <groupId>com.google.guava</groupId>
        <artifactId>guava</artifactId>
        <version>33.5.0-jre</version>
      </dependency>
      <dependency>
        <groupId>com.google.errorprone</groupId>
        <artifactId>error_prone_annotations</artifactId>
        <version>2.41.0</version>
      </dependency>
      <dependency>
        <groupId>com.google.code.gson</groupId>
        <artifactId>gson</artifactId>
        <version>2.14.0</version>
      </dependency>
      <dependency>
        <groupId>org.yaml</groupId>
        <artifactId>snakeyaml</artifactId>
        <version>2.6</version>
      </dependency>
      <dependency>
        <groupId>org.jspecify</groupId>
        <artifactId>jspecify</artifactId>
        <version>1.0.0</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>2.0.18</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-simple</artifactId>
        <version>2.0.18</version>
      </dependency>
      <dependency>
        <groupId>info.picocli</groupId>
        <artifactId>picocli</artifactId>
        <version>4.7.7</version>
      </dependency>
      <dependency>
        <groupId>org.testcontainers</groupId>
        <artifactId>testcontainers-k3s</artifactId>
        <version>2.0.5</version>
      </dependency>
      <dependency>
        <groupId>org.assertj</groupId>
        <artifactId>assertj-core</artifactId>
        <version>3.27.7</version>
      </dependency>
      <dependency>
        <groupId>org.mockito</groupId>
        <artifactId>mockito-core</artifactId>
        <version>5.20.0</version>
      </dependency>
      <dependency>
        <groupId>net.jqwik</groupId>
        <artifactId>jqwik</artifactId>
        <version>1.9.3</version>
      </dependency>
      <dependency>
        <groupId>com.tngtech.archunit</groupId>
        <artifactId>archunit</artifactId>
        <version>1.4.1</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${project.build.directory}/license</directory>
      </resource>
    </resources>
    <pluginManagement>
      <plugins>
        <plugin>
          <!-- The random states and the law checks serve the pure and the real-server tests alike. -->
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>build-helper-maven-plugin</artifactId>
          <version>3.6.0</version>
          <executions>
            <execution>
              <goals>
                <goal>add-test-source</goal>
              </goals>
              <configuration>
                <sources>
                  <source>../rbac-apply-core/src/fixtures/java</source>
                </sources>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
          <executions>
            <execution>
              <id>license</id>
              <phase>generate-resources</phase>
              <goals>
                <goal>copy-resources</goal>
              </goals>
              <configuration>
                <outputDirectory>${project.build.directory}/license/META-INF</outputDirectory>
                <resources>
                  <resource>
                    <directory>${maven.multiModuleProjectDirectory}</directory>
                    <includes>
                      <include>LICENSE</include>
                    </includes>
                  </resource>
                </resources>
              </configuration>
            </execution>
            <execution>
              <id>javadoc-license</id>
              <phase>prepare-package</phase>
              <goals>
                <goal>copy-resources</goal>
              </goals>
              <configuration>
                <outputDirectory>${project.build.directory}/reports/apidocs/META-INF</outputDirectory>
                <resources>
                  <resource>
                    <directory>${maven.multiModuleProjectDirectory}</directory>
                    <includes>
                      <include>LICENSE</include>
                    </includes>
                  </resource>
                </resources>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <compilerArgs>
              <!-- Linking each shape of concatenation at run time would slow an operator's start. -->
              <arg>-XDstringConcat=inline</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <!-- Quarkus fails a build if a dependent's types are in a jar that has no index. -->
          <groupId>io.smallrye</groupId>
          <artifactId>jandex-maven-plugin</artifactId>
          <version>3.5.3</version>
          <executions>
            <execution>
              <goals>
                <goal>jandex</goal>
              </goals>
              <configuration>
                <!-- The format of Jandex 3.0, since a reader refuses one newer than itself. -->
                <indexVersion>11</indexVersion>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-source-plugin</artifactId>
          <version>3.3.1</version>
          <executions>
            <execution>
              <goals>
                <goal>jar-no-fork</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <version>3.12.0</version>
          <configuration>
            <excludePackageNames>*.internal,*.internal.*,*.cluster,*.json,*.record,*.text,*.watch</excludePackageNames>
            <!-- "missing" would demand a tag for every parameter and result. Checkstyle demands the comment. -->
            <doclint>all,-missing</doclint>
            <failOnWarnings>true</failOnWarnings>
            <quiet>true</quiet>
            <!-- On the class path: the jars have module names, but no descriptors. -->
            <legacyMode>true</legacyMode>
            <detectOfflineLinks>false</detectOfflineLinks>
            <locale>en</locale>
            <notimestamp>true</notimestamp>
            <bottom>Licensed under the Apache License, Version 2.0.</bottom>
            <additionalJOptions>
              <additionalJOption>-J-XX:TieredStopAtLevel=1</additionalJOption>
              <additionalJOption>-J-XX:+UseSerialGC</additionalJOption>
            </additionalJOptions>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-checkstyle-plugin</artifactId>
          <version>3.6.0</version>
          <dependencies>
            <dependency>
              <groupId>com.puppycrawl.tools</groupId>
              <artifactId>checkstyle</artifactId>
              <version>12.3.1</version>
            </dependency>
          </dependencies>
          <configuration>
            <excludes>**/internal/**</excludes>
            <includeResources>false</includeResources>
            <includeTestResources>false</includeTestResources>
            <checkstyleRules>
              <module name="Checker">
                <module name="JavadocPackage"/>
                <module name="TreeWalker">
                  <module name="MissingJavadocPackage"/>
                  <module name="MissingJavadocType">
                    <property name="scope" value="protected"/>
                  </module>
                  <module name="MissingJavadocMethod">
                    <property name="scope" value="protected"/>
                  </module>
                  <module name="JavadocVariable">
                    <property name="accessModifiers" value="public,protected"/>
                  </module>
                  <module name="SuppressionXpathSingleFilter">
                    <property name="checks" value="Javadoc"/>
                    <property name="query" value="//*[MODIFIERS/ANNOTATION/IDENT[@text='Internal']]/descendant-or-self::*"/>
                  </module>
                  <!-- JavadocVariable does not look at whether the enclosing type is visible. -->
                  <module name="SuppressionXpathSingleFilter">
                    <property name="checks" value="JavadocVariable"/>
                    <property name="query" value="//OBJBLOCK[../MODIFIERS][not(../MODIFIERS/(LITERAL_PUBLIC|LITERAL_PROTECTED) or ../../parent::INTERFACE_DEF)]//*"/>
                  </module>
                </module>
              </module>
            </checkstyleRules>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <failOnWarning>true</failOnWarning>
            <!-- Parts that must match the version of the library that brings them. Declaring one
                 would put our version of it beside the user's version of the rest. -->
            <ignoredUsedUndeclaredDependencies>
              <!-- Of client-java. -->
              <ignore>io.kubernetes:client-java-api</ignore>
              <ignore>com.squareup.okhttp3:okhttp-jvm</ignore>
              <ignore>com.squareup.okio:okio-jvm</ignore>
              <ignore>org.bouncycastle</ignore>
              <!-- Of the fabric8 client. -->
              <ignore>io.fabric8:kubernetes-model-*</ignore>
              <ignore>io.fabric8:kubernetes-httpclient-vertx</ignore>
              <ignore>io.vertx:vertx-core</ignore>
              <!-- Of JUnit, jqwik and the k3s module of Testcontainers. -->
              <ignore>org.junit.jupiter</ignore>
              <ignore>org.junit.platform</ignore>
              <ignore>net.jqwik:jqwik-api</ignore>
              <ignore>org.testcontainers:testcontainers</ignore>
            </ignoredUsedUndeclaredDependencies>
            <ignoredUnusedDeclaredDependencies>
              <!-- No classes of their own: each brings an API and the engine that runs it. -->
              <ignore>org.junit.jupiter:junit-jupiter</ignore>
              <ignore>net.jqwik:jqwik</ignore>
              <!-- The artifact that users know and pin, which brings client-java-api. -->
              <ignore>io.kubernetes:client-java</ignore>
              <!-- Implementations, which their APIs find at run time. -->
              <ignore>io.fabric8:kubernetes-client</ignore>
              <ignore>org.slf4j:slf4j-simple</ignore>
            </ignoredUnusedDeclaredDependencies>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
        <plugin>
          <groupId>com.google.cloud.tools</groupId>
          <artifactId>jib-maven-plugin</artifactId>
          <version>3.5.2</version>
          <configuration>
            <from>
              <image>eclipse-temurin:17-jre</image>
            </from>
            <to>
              <image>agent-operator</image>
            </to>
            <container>
              <user>65532:65532</user>
            </container>
          </configuration>
          <executions>
            <execution>
              <phase>package</phase>
              <goals>
                <goal>${image.goal}</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <!-- Tests are short: the optimising compiler would cost more than it saves. -->
            <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
            <environmentVariables>
              <!-- Inherited by the local servers, which then use less CPU. -->
              <GOMAXPROCS>1</GOMAXPROCS>
              <GOGC>400</GOGC>
              <GOMEMLIMIT>1GiB</GOMEMLIMIT>
            </environmentVariables>
            <!-- The same order on every machine. In this one, the tests that mostly wait come early. -->
            <runOrder>reversealphabetical</runOrder>
            <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/*/java/**/*.java</include>
              </includes>
              <googleJavaFormat>
                <version>${google-java-format.version}</version>
              </googleJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <!-- Two JVMs would share this cluster, and their tests would disturb each other. -->
      <id>existing-cluster</id>
      <activation>
        <property>
          <name>rbacapply.cluster</name>
          <value>existing</value>
        </property>
      </activation>
      <properties>
        <forkCount>1</forkCount>
        <testkit.forkCount>1</testkit.forkCount>
        <integration.forkCount>1</integration.forkCount>
      </properties>
    </profile>
    <profile>
      <!-- No one version of the formatter runs on both Java 17 and Java 25. -->
      <id>java-25</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <properties>
        <google-java-format.version>1.30.0</google-java-format.version>
      </properties>
    </profile>
    <profile>
      <!-- The formatter, the linters and Javadoc. -Dquick leaves them out. -->
      <id>lint</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <!-- These run in the modules that name them, which are the published ones. -->
        <pluginManagement>
          <plugins>
            <plugin>
              <artifactId>maven-checkstyle-plugin</artifactId>
              <executions>
                <execution>
                  <phase>prepare-package</phase>
                  <goals>
                    <goal>check</goal>
                  </goals>
                </execution>
              </executions>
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
            </plugin>
          </plugins>
        </pluginManagement>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <id>analyze</id>
                <goals>
                  <goal>analyze-only</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <compilerArgs combine.children="append">
                <!-- Left out: warnings about the class files and manifests of dependencies. -->
                <arg>-Xlint:all,-processing,-classfile,-path</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.github.rbacapply</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.self="override">
                    <arg>-Xlint:all,-processing,-classfile,-path</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
