package dev.linger.bench.overhead;

import dev.linger.bench.Folders;
import dev.linger.it.harness.AsyncProfilerLibrary;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.ShopService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Starts measured JVMs that differ only by their column, in a folder that it removes at the end.
 */
final class Launcher implements AutoCloseable {
  private static final List<String> COMMON = List.of("-XX:+UseG1GC", "-Xms512m", "-Xmx512m");

  private static final String EMPTY_AGENT = "empty-agent.jar";

  private final Path folder = Files.createTempDirectory("linger-overhead");
  private final Jdk jdk;
  private final String agentOptions;
  private final List<String> flags;

  Launcher(Jdk jdk, String agentOptions, List<String> flags) throws IOException {
    this.jdk = jdk;
    this.agentOptions = agentOptions;
    this.flags = flags;
    EmptyAgent.writeJar(folder.resolve(EMPTY_AGENT));
  }

  Fork start(Column column, Class<?> main, List<String> arguments) throws IOException {
    Jvm jvm =
        configure(Jvm.of(jdk, main), column)
            .classPath(Build.AGENT_JAR)
            .libraries("linger-events", "HdrHistogram", "jackson-*", "h2", "tomcat-*", "netty-*")
            .arguments(arguments.toArray());
    return new Fork(jvm.start(), column);
  }

  /** The Spring Boot service. Its whole heap is resident, so that resident sizes compare. */
  ShopService startShop(Column column) throws IOException {
    return ShopService.start(configure(ShopService.jvm(jdk), column).flags("-XX:+AlwaysPreTouch"));
  }

  private Jvm configure(Jvm jvm, Column column) throws IOException {
    return jvm.in(folder)
        .flags(COMMON)
        .flags(flags)
        .flags(flagsOf(column))
        .flags("-Djava.io.tmpdir=" + folder);
  }

  private List<String> flagsOf(Column column) throws IOException {
    String agent = "-javaagent:" + Build.AGENT_JAR + "=" + agentOptions;
    return switch (column) {
      case PLAIN, NOISE -> List.of();
      case EMPTY -> List.of("-javaagent:" + folder.resolve(EMPTY_AGENT));
      case LINGER -> List.of(agent + ",sampler=jvm");
      case DUMPED -> List.of(agent + ",sampler=jvm", "-D" + Worker.DUMP_FIRST + "=true");
      case BYTECODE -> List.of(agent + ",sampler=bytecode");
      case STOPPED -> List.of(agent + ",start=false");
      case JFR ->
          List.of(
              "-XX:StartFlightRecording:settings=none,+jdk.OldObjectSample#enabled=true"
                  + ",+jdk.OldObjectSample#stackTrace=true");
      case ASYNC ->
          List.of("-agentpath:" + AsyncProfilerLibrary.in(folder) + "=start,alloc=512k,live");
      case PROFILE -> List.of("-XX:StartFlightRecording:settings=profile,filename=profile.jfr");
    };
  }

  @Override
  public void close() throws IOException {
    Folders.remove(folder);
  }
}
