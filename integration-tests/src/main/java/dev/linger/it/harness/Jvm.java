package dev.linger.it.harness;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The command line of a child JVM. Its class path holds the main class's folder, this module's
 * programs, and only the libraries that are asked for.
 *
 * <pre>{@code
 * Jvm.of(jdk, Shop.class).agent("file=" + recording).flags("-Xmx128m").libraries("h2").run();
 * }</pre>
 */
public final class Jvm {
  private final Jdk jdk;
  private final String mainClass;
  private final List<String> flags = new ArrayList<>();
  private final Set<Path> classPath = new LinkedHashSet<>();
  private final List<String> arguments = new ArrayList<>();
  private final ProcessBuilder builder = new ProcessBuilder().directory(Build.TARGET.toFile());
  private Duration timeout = Child.DEFAULT_TIMEOUT;

  private Jvm(Jdk jdk, String mainClass) {
    this.jdk = jdk;
    this.mainClass = mainClass;
    // They would change the child, and it would say so on standard error.
    List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
        .forEach(builder.environment()::remove);
  }

  public static Jvm of(Jdk jdk, Class<?> main) {
    return of(jdk, main.getName()).classPath(Build.locationOf(main), Build.locationOf(Jvm.class));
  }

  /** A JVM whose class path starts empty. */
  public static Jvm of(Jdk jdk, String mainClass) {
    return new Jvm(jdk, mainClass);
  }

  /** Adds the agent, with options such as {@code file=out.jfr}. */
  public Jvm agent(String... options) {
    String suffix = options.length == 0 ? "" : "=" + String.join(",", options);
    return flags("-javaagent:" + Build.AGENT_JAR + suffix);
  }

  public Jvm flags(String... more) {
    return flags(List.of(more));
  }

  public Jvm flags(List<String> more) {
    flags.addAll(more);
    return this;
  }

  /** Adds jars by the patterns of {@link Build#libraries}. */
  public Jvm libraries(String... globs) {
    Stream.of(globs).map(Build::libraries).forEach(classPath::addAll);
    return this;
  }

  public Jvm classPath(Path... entries) {
    classPath.addAll(List.of(entries));
    return this;
  }

  public Jvm arguments(Object... more) {
    Stream.of(more).map(String::valueOf).forEach(arguments::add);
    return this;
  }

  /** The working directory, which is otherwise this module's {@code target}. */
  public Jvm in(Path directory) {
    builder.directory(directory.toFile());
    return this;
  }

  public Jvm environment(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  public Jvm timeout(Duration eachWait) {
    timeout = eachWait;
    return this;
  }

  public List<String> command() {
    List<String> command = new ArrayList<>(List.of(jdk.tool("java").toString()));
    command.addAll(flags);
    command.add("-cp");
    command.add(
        classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    command.add(mainClass);
    command.addAll(arguments);
    return command;
  }

  public Child start() {
    return Child.start(builder.command(command()), timeout);
  }

  /** Runs to the end, whatever the exit status. */
  public Outcome run() {
    try (Child child = start()) {
      return child.finish();
    }
  }
}
