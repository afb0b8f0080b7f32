package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.io.IOException;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * Has the JVM verify every class of some jars, and of the JDK modules that match a pattern. The
 * arguments are the pattern and the jars.
 */
public final class LinkEverything {
  private static final Set<String> REJECTED = new TreeSet<>();
  private static int linked;

  private LinkEverything() {}

  public static void main(String[] arguments) throws IOException {
    LeakProfiler.start();
    for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) {
      if (module.name().matches(arguments[0])) {
        try (ModuleReader reader = module.reference().open()) {
          link(reader.list(), ModuleLayer.boot().findLoader(module.name()));
        }
      }
    }
    for (int i = 1; i < arguments.length; i++) {
      try (JarFile jar = new JarFile(arguments[i])) {
        link(jar.stream().map(JarEntry::getName), ClassLoader.getSystemClassLoader());
      }
    }
    System.out.println("linked=" + linked);
    System.out.println("rejected=" + REJECTED);
    Witness.testify();
  }

  private static void link(Stream<String> files, ClassLoader loader) {
    // No class name has a hyphen, but module-info and META-INF do.
    for (String file : files.filter(f -> f.endsWith(".class") && !f.contains("-")).toList()) {
      String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
      try {
        // Reflection links a class, and so verifies it, without running its initialiser.
        var unused = Class.forName(name, false, loader).getDeclaredConstructors();
        linked++;
      } catch (ClassNotFoundException | NoClassDefFoundError e) {
        // It needs an optional library.
      } catch (LinkageError e) {
        REJECTED.add(name + ": " + e.toString().replace('\n', ' '));
      }
    }
  }
}
