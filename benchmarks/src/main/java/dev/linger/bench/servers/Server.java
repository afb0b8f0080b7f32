package dev.linger.bench.servers;

import com.fasterxml.jackson.databind.JsonNode;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Report;
import dev.linger.it.harness.ShopService;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How to run one server, and the right answer once it leaks.
 *
 * @param uses the calls of ordinary work in a minute
 * @param misuses the leaking calls in a minute
 * @param pools where the leaked memory is
 * @param culprit the fields that hold the leak, or the frame that allocates a native one
 */
record Server(
    String name, Function<Jdk, Jvm> jvm, int uses, int misuses, List<Pool> pools, Pattern culprit) {
  static final List<Server> ALL =
      List.of(
          new Server(
              "spring",
              jdk -> ShopService.jvm(jdk).flags("-Xmx512m"),
              600,
              1200,
              List.of(Pool.HEAP),
              Pattern.compile(
                  "MeterRegistry\\.(meterMap|preFilterIdToMeterMap|meterToPreFilterIdMap)")),
          new Server(
              "kafka",
              jdk -> program(jdk, "KafkaBroker").flags("-Xmx1g"),
              300,
              300,
              List.of(Pool.HEAP),
              Pattern.compile(
                  "\\.offsetsByGroup|OffsetMetadataManager\\.offsets|GroupMetadataManager\\.groups")),
          new Server(
              "zookeeper",
              jdk -> program(jdk, "ZooKeeperNode").flags("-Xmx512m"),
              300,
              600,
              List.of(Pool.HEAP),
              Pattern.compile("(DataTree|NodeHashMapImpl)\\.nodes")),
          new Server(
              "activemq",
              jdk -> program(jdk, "ActiveMqBroker").flags("-Xmx512m"),
              300,
              60,
              List.of(Pool.HEAP),
              Pattern.compile(
                  "(Region|RegionBroker|AdvisoryBroker)\\.(destinations|destinationMap)")),
          new Server(
              "vertx",
              jdk -> program(jdk, "VertxPricing").flags("-Xmx512m"),
              1200,
              20,
              List.of(Pool.HEAP, Pool.METASPACE),
              Pattern.compile("GroovyClassLoader\\.(classCache|sourceCache)")),
          new Server(
              "lucene",
              jdk -> program(jdk, "LuceneSearch").flags("-Xmx512m"),
              600,
              80,
              List.of(Pool.MALLOC),
              Pattern.compile("org\\.rocksdb\\.WriteBatch\\.put")),
          new Server(
              "tomcat",
              jdk -> program(jdk, "TomcatHost").flags("-Xmx512m"),
              600,
              4,
              List.of(Pool.HEAP, Pool.METASPACE),
              Pattern.compile("ApplicationShutdownHooks\\.hooks")),
          new Server(
              "hazelcast",
              jdk -> program(jdk, "HazelcastMember").flags("-Xmx512m"),
              60,
              40,
              List.of(Pool.HEAP),
              Pattern.compile(
                  "PartitionContainerImpl\\.maps|MapServiceContextImpl\\.mapContainers|ProxyRegistry\\.proxies")),
          new Server(
              "webflux",
              jdk -> program(jdk, "WebFluxCarts").flags("-Xmx512m"),
              600,
              300,
              List.of(Pool.HEAP),
              Pattern.compile("InMemoryWebSessionStore\\.sessions")));

  /** A main class of the {@code servers} module. */
  static Jvm program(Jdk jdk, String name) {
    Path target = Build.ROOT.resolve("benchmarks/servers/target");
    return Jvm.of(jdk, "com.example.servers." + name)
        .classPath(target.resolve("classes"), target.resolve("lib/*"));
  }

  /** Whether a suspect is the planted leak or a part of it, whichever holder it is put down to. */
  boolean isPlanted(Report.Entry suspect) {
    Stream<String> otherPaths =
        Stream.concat(
                suspect.json().path("alsoHeldBy").valueStream(),
                suspect.json().path("parts").valueStream().map(part -> part.path("rootPath")))
            .flatMap(JsonNode::valueStream)
            .map(JsonNode::asText);
    Stream<String> places =
        isNative()
            ? suspect.stack().stream()
            : Stream.concat(suspect.rootPath().stream(), otherPaths);
    return places.anyMatch(culprit.asPredicate());
  }

  /** Whether a suspect is put down to the right holder. Native memory has only its stack. */
  boolean isNamedBy(Report.Entry suspect) {
    return isNative()
        ? isPlanted(suspect)
        : culprit.matcher(suspect.json().path("holder").asText()).find();
  }

  /** A runtime that defines classes keeps soft caches for each, which are no part of the leak. */
  boolean leaksClasses() {
    return pools.contains(Pool.METASPACE);
  }

  private boolean isNative() {
    return pools.contains(Pool.MALLOC);
  }

  @Override
  public String toString() {
    return name;
  }
}
