package dev.linger.it.harness;

import java.util.stream.Stream;

/** Runs {@code java -jar linger.jar}. */
public final class Cli {
  private Cli() {}

  public static Outcome run(Object... arguments) {
    return runOn(Jdk.current(), arguments);
  }

  public static Outcome runOn(Jdk jdk, Object... arguments) {
    Stream<Object> launch =
        Stream.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", Build.CLI_JAR);
    return jdk.run("java", Stream.concat(launch, Stream.of(arguments)).toArray());
  }
}
