package dev.linger.programs.hardening;

import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** A loader that, like an OSGi bundle's, shares nothing but {@code java.*} with anyone. */
final class Sandbox extends ClassLoader {
  private final Set<String> refused = new ConcurrentSkipListSet<>();

  Sandbox() {
    super(null);
  }

  /** The class file of a class on the class path. */
  static byte[] bytesOf(Class<?> type) throws IOException {
    String file = type.getName().replace('.', '/') + ".class";
    try (InputStream in = ClassLoader.getSystemResourceAsStream(file)) {
      return in.readAllBytes();
    }
  }

  Class<?> define(byte[] classFile) {
    return defineClass(null, classFile, 0, classFile.length);
  }

  /** What it was asked for and does not have. */
  Set<String> refused() {
    return refused;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    // Reflection on JDK 17 generates classes that extend the JDK's own accessors.
    if (name.startsWith("java.") || name.startsWith("jdk.internal.reflect.")) {
      return super.loadClass(name, resolve);
    }
    refused.add(name);
    throw new ClassNotFoundException(name);
  }
}
