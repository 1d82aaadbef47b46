<project xmlns="http://maven.apache.org/POM/4.0.0">
  <!-- Only names the jars that give the Spark stand-in its Delta tables. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>ddrun</groupId>
  <artifactId>standins</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_4.1_2.13</artifactId>
      <version>4.1.0</version>
    </dependency>
  </dependencies>
</project>
