package dev.linger.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where the build puts what child JVMs need. */
public final class Build {
  /** This module's {@code target} folder. */
  public static final Path TARGET = locationOf(Build.class).resolve("..").normalize();

  public static final Path ROOT = TARGET.resolve("../..").normalize();
  public static final Path AGENT_JAR = ROOT.resolve("agent/target/linger-agent.jar");
  public static final Path CLI_JAR = ROOT.resolve("analyzer/target/linger.jar");

  private Build() {}

  /** The folder or jar that a class was loaded from. */
  public static Path locationOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** The jars in {@code target/lib} that match {@code h2}, {@code netty41/*} or the like. */
  public static List<Path> libraries(String glob) {
    int name = glob.lastIndexOf('/') + 1;
    Path folder = TARGET.resolve("lib").resolve(glob.substring(0, name));
    List<Path> jars = new ArrayList<>();
    try (DirectoryStream<Path> matches =
        Files.newDirectoryStream(folder, glob.substring(name) + ".jar")) {
      matches.forEach(jars::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (jars.isEmpty()) {
      throw new IllegalArgumentException("no library matches " + glob + " in " + folder);
    }
    return jars.stream().sorted().toList();
  }
}
