package dev.linger.agent.host;

import dev.linger.Options;
import dev.linger.events.OwnCode;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * Finds the packages of the user's own code, by where the loaded classes came from.
 *
 * <p>A WAR or a Spring Boot jar keeps them in its {@code classes} folder, and its main class is
 * only a launcher. Without such an archive, they are those of the main class and of all classes
 * that are in no jar, since libraries come in jars.
 */
public final class OwnPackages {
  private static final int MOST = 16;

  private enum Origin {
    APPLICATION_ARCHIVE,
    LOOSE,
    LIBRARY
  }

  private OwnPackages() {}

  public static List<String> of(Options options, Instrumentation instrumentation) {
    if (!options.packages().isEmpty()) {
      return options.packages();
    }
    try {
      return detect(
          instrumentation.getAllLoadedClasses(),
          System.getProperty("sun.java.command", ""),
          System.getProperty("java.class.path", ""));
    } catch (SecurityException e) {
      return List.of();
    }
  }

  static List<String> detect(Class<?>[] loaded, String command, String classPath) {
    IdentityHashMap<ProtectionDomain, Origin> origins = new IdentityHashMap<>();
    Set<String> archived = new TreeSet<>();
    Set<String> others = new TreeSet<>();
    String main = mainClass(command, classPath);
    for (Class<?> type : loaded) {
      // A name with a $ is nested in another, or a library has generated it in the user's domain.
      boolean derived = type.getName().indexOf('$') >= 0 && !type.getName().equals(main);
      if (type.getClassLoader() == null || type.isArray() || type.isHidden() || derived) {
        continue;
      }
      ProtectionDomain domain = type.getProtectionDomain();
      Origin origin = origins.get(domain);
      if (origin == null) {
        origin = originOf(domain.getCodeSource());
        origins.put(domain, origin);
      }
      if (origin == Origin.APPLICATION_ARCHIVE) {
        archived.add(OwnCode.projectOf(type.getName()));
      } else if (origin == Origin.LOOSE
          || (type.getName().equals(main) && !isInJdk(domain.getCodeSource()))) {
        others.add(OwnCode.projectOf(type.getName()));
      }
    }
    List<String> packages = new ArrayList<>(archived.isEmpty() ? others : archived);
    return List.copyOf(packages.subList(0, Math.min(MOST, packages.size())));
  }

  private static Origin originOf(@Nullable CodeSource source) {
    String location = locationOf(source);
    if (location.contains("-INF/classes")) {
      return Origin.APPLICATION_ARCHIVE;
    }
    return location.startsWith("file:") && !location.endsWith(".jar")
        ? Origin.LOOSE
        : Origin.LIBRARY;
  }

  private static boolean isInJdk(@Nullable CodeSource source) {
    return locationOf(source).startsWith("jrt:");
  }

  /** Made of its parts, since a URL's {@code toString} runs the application's protocol handler. */
  private static String locationOf(@Nullable CodeSource source) {
    URL url = source == null ? null : source.getLocation();
    return url == null ? "" : url.getProtocol() + ":" + url.getPath();
  }

  /** The command starts with a class, with a module and its class, or with the class path's jar. */
  private static String mainClass(String command, String classPath) {
    if (classPath.isEmpty()
        || !(command + " ").startsWith(classPath + " ")
        || !new File(classPath).isFile()) {
      String first = command.split(" ", 2)[0];
      return first.substring(first.indexOf('/') + 1);
    }
    try (JarFile jar = new JarFile(classPath, /* verify= */ false)) {
      Manifest manifest = jar.getManifest();
      return manifest == null
          ? ""
          : String.valueOf(manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS));
    } catch (IOException e) {
      return "";
    }
  }
}
