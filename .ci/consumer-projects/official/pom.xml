<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>consumer</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
  </parent>
  <artifactId>official-@CLIENT@</artifactId>

  <dependencies>
    <dependency>
      <groupId>io.kubernetes</groupId>
      <artifactId>client-java</artifactId>
      <version>@CLIENT@</version>
      <exclusions>
        <!-- In the -legacy build, this makes Maven ask a third party's repository. -->
        <exclusion>
          <groupId>com.microsoft.azure</groupId>
          <artifactId>adal4j</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.github.rbacapply</groupId>
      <artifactId>rbac-apply-core</artifactId>
      <version>${rbac-apply.version}</version>
    </dependency>
  </dependencies>
</project>
