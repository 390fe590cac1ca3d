<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.rbacapply</groupId>
    <artifactId>rbac-apply-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rbac-apply-integration-tests</artifactId>
  <name>rbac-apply-integration-tests</name>
  <description>Tests of the library on a real API server.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.rbacapply</groupId>
      <artifactId>rbac-apply-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.rbacapply</groupId>
      <artifactId>rbac-apply-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.rbacapply</groupId>
      <artifactId>rbac-apply-fabric8</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>fabric8</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/it/applier/*Test.java</include>
              </includes>
              <reportNameSuffix>fabric8</reportNameSuffix>
              <systemPropertyVariables>
                <rbacapply.transport>fabric8</rbacapply.transport>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Tests only, so no jar. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
