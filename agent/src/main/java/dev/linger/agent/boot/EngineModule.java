package dev.linger.agent.boot;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.zip.ZipFile;

/**
 * Loads the engine as a named module that is not open. JDK internals are exported to that module,
 * and to the loader of its {@link Installer}, which nobody keeps. So the application can reach them
 * through neither.
 */
final class EngineModule {
  static final String ENTRY = "dev.linger.agent.entry.Entry";
  static final String PACKAGES = "dev/linger/packages.txt";

  private EngineModule() {}

  private static final class InstallerLoader extends ClassLoader {
    InstallerLoader() {
      super(null);
    }

    Class<?> define(ZipFile jar) throws IOException {
      try (InputStream in =
          jar.getInputStream(jar.getEntry("dev/linger/agent/boot/Installer.class"))) {
        byte[] bytes = in.readAllBytes();
        return defineClass(null, bytes, 0, bytes.length, EngineModule.class.getProtectionDomain());
      }
    }
  }

  @SuppressWarnings("unchecked")
  static BiFunction<String, Object[], Object> load(
      Instrumentation instrumentation, String options, boolean attached) throws IOException {
    ZipFile jar = new ZipFile(ownJar());
    Class<?> installer = new InstallerLoader().define(jar);
    Set<Module> to = Set.of(installer.getModule());
    instrumentation.redefineModule(
        Object.class.getModule(),
        Set.of(),
        Map.of("jdk.internal.access", to, "jdk.internal.module", to),
        Map.of(),
        Set.of(),
        Map.of());
    try {
      return (BiFunction<String, Object[], Object>)
          installer
              .getMethod("install", ZipFile.class, Object[].class)
              .invoke(null, jar, new Object[] {instrumentation, options, attached});
    } catch (InvocationTargetException e) {
      Throwable cause = e;
      while (cause instanceof InvocationTargetException) {
        cause = Objects.requireNonNull(cause.getCause());
      }
      throw new IllegalStateException(Agent.describe(cause), cause);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the agent's jar is damaged", e);
    }
  }

  private static File ownJar() {
    try {
      return new File(
          EngineModule.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException("cannot locate the agent's jar", e);
    }
  }
}
