package dev.linger.it.harness;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An installed JDK. */
public record Jdk(int feature, Path home) {
  /** For {@code @MethodSource}: runs a test on every JDK. */
  public static final String ALL = "dev.linger.it.harness.Jdk#all";

  /** For {@code @MethodSource}: runs a test on the running JDK, and in the slow tier on all. */
  public static final String BY_TIER = "dev.linger.it.harness.Jdk#byTier";

  private static final int OLDEST_SUPPORTED = 17;
  private static final Pattern FEATURE = Pattern.compile("\\d+");

  public static Jdk current() {
    return new Jdk(Runtime.version().feature(), Path.of(System.getProperty("java.home")));
  }

  /**
   * One JDK for each feature version, oldest first. The running one is preferred, then those in the
   * path list {@code LINGER_JDKS}, those beside the running one, and those in {@code /usr/lib/jvm}.
   */
  public static List<Jdk> all() {
    Path running = current().home();
    List<Path> homes = new ArrayList<>(List.of(running));
    for (String entry :
        System.getenv().getOrDefault("LINGER_JDKS", "").split(File.pathSeparator, -1)) {
      if (!entry.isBlank()) {
        Path home = Path.of(entry.strip());
        if (at(home).isEmpty()) {
          throw new IllegalArgumentException("LINGER_JDKS: no JDK 17 or later at " + home);
        }
        homes.add(home);
      }
    }
    homes.addAll(children(running.resolve("..").normalize()));
    homes.addAll(children(Path.of("/usr/lib/jvm")));
    Map<Integer, Jdk> byFeature = new TreeMap<>();
    homes.forEach(home -> at(home).ifPresent(jdk -> byFeature.putIfAbsent(jdk.feature(), jdk)));
    return List.copyOf(byFeature.values());
  }

  public static List<Jdk> byTier() {
    return Tier.current() == Tier.SLOW ? all() : List.of(current());
  }

  public static Jdk newest() {
    List<Jdk> all = all();
    return all.get(all.size() - 1);
  }

  /** Runs one of this JDK's tools, such as {@code jcmd} or {@code jfr}, to its end. */
  public Outcome run(String tool, Object... arguments) {
    List<String> command = new ArrayList<>(List.of(tool(tool).toString()));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    try (Child child = Child.start(new ProcessBuilder(command), Child.DEFAULT_TIMEOUT)) {
      return child.finish();
    }
  }

  public Path tool(String name) {
    return home.resolve("bin").resolve(name);
  }

  @Override
  public String toString() {
    return "JDK " + feature;
  }

  private static Optional<Jdk> at(Path home) {
    Path release = home.resolve("release");
    if (!Files.isRegularFile(release) || !Files.isDirectory(home.resolve("include"))) {
      return Optional.empty();
    }
    Properties properties = new Properties();
    try (Reader reader = Files.newBufferedReader(release)) {
      properties.load(reader);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Matcher version = FEATURE.matcher(properties.getProperty("JAVA_VERSION", ""));
    int feature = version.find() ? Integer.parseInt(version.group()) : 0;
    return feature < OLDEST_SUPPORTED ? Optional.empty() : Optional.of(new Jdk(feature, home));
  }

  private static List<Path> children(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
