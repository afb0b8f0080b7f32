package dev.linger.agent.host;

import dev.linger.Options;
import dev.linger.events.OwnCodeFinder;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Gives the classes of this JVM to an {@link OwnCodeFinder}. */
public final class OwnPackages {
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
    IdentityHashMap<ProtectionDomain, String> locations = new IdentityHashMap<>();
    OwnCodeFinder finder = new OwnCodeFinder(mainClass(command, classPath));
    for (Class<?> type : loaded) {
      if (type.getClassLoader() != null
          && !type.isArray()
          && !type.isHidden()
          && finder.isTopLevel(type.getName())) {
        finder.add(
            type.getName(),
            locations.computeIfAbsent(
                type.getProtectionDomain(), domain -> locationOf(domain.getCodeSource())));
      }
    }
    return finder.packages();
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
