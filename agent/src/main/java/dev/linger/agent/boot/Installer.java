package dev.linger.agent.boot;

import java.io.IOException;
import java.io.InputStream;
import java.lang.module.FindException;
import java.lang.module.ModuleDescriptor;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.ZipFile;
import jdk.internal.access.SharedSecrets;
import jdk.internal.module.Modules;

/**
 * Defines the hooks and the engine's module. The public way to a module, a layer, runs through
 * streams, which takes long and spoils their type profiles for the application. This class is alone
 * in its loader, so it can use no other of Linger's.
 */
public final class Installer {
  private static final List<String> MODULES =
      List.of("java.instrument", "java.management", "jdk.management", "jdk.jfr");
  private static final List<String> HOOKS =
      List.of(
          "Loader",
          "Sink",
          "NativeSink",
          "Native",
          "AllocationSink",
          "Allocation",
          "Allocation$Control",
          "",
          "$Control");

  private Installer() {}

  /**
   * Gives the engine, which has been launched with these arguments. They come in an array, because
   * reflection generates many classes for a call with primitive arguments, or with more than three.
   */
  public static Object install(ZipFile jar, Object[] arguments)
      throws IOException, ReflectiveOperationException {
    for (String name : MODULES) {
      var unused = module(name);
    }
    for (String suffix : HOOKS) {
      // Written in parts, because the build changes the whole name of a hook.
      byte[] bytes = read(jar, String.join("/", "dev/linger", "hook", "Hook" + suffix + ".class"));
      SharedSecrets.getJavaLangAccess()
          .defineClass(null, "java.lang.LingerHook" + suffix, bytes, null, "linger");
    }
    ClassLoader loader =
        Class.forName("java.lang.LingerHookLoader")
            .asSubclass(ClassLoader.class)
            .getConstructor(ZipFile.class)
            .newInstance(jar);
    String packages = new String(read(jar, EngineModule.PACKAGES), StandardCharsets.ISO_8859_1);
    ModuleDescriptor descriptor =
        SharedSecrets.getJavaLangModuleAccess()
            .newModuleBuilder("dev.linger.engine", /* strict= */ false, Set.of())
            .packages(Set.of(packages.split("\n")))
            .build();
    grantAccess(Modules.defineModule(loader, descriptor, null));
    return Class.forName(EngineModule.ENTRY, true, loader)
        .getMethod("create", Object[].class)
        .invoke(null, (Object) arguments);
  }

  private static void grantAccess(Module engine) {
    Module base = Object.class.getModule();
    Modules.addReads(engine, base);
    for (String name : MODULES) {
      Modules.addReads(engine, module(name));
    }
    Modules.addExports(base, "jdk.internal.access", engine);
    Modules.addExports(base, "jdk.internal.misc", engine);
    Modules.addOpens(base, "java.lang", engine);
    Modules.addOpens(base, "java.lang.ref", engine);
    Modules.addExports(module("java.management"), "sun.management", engine);
    Modules.addOpens(module("jdk.management"), "com.sun.management.internal", engine);
    Modules.addExports(engine, "dev.linger.agent.jmx");
    Modules.addExports(engine, "dev.linger.agent.entry", Installer.class.getModule());
  }

  private static byte[] read(ZipFile jar, String name) throws IOException {
    try (InputStream in = jar.getInputStream(jar.getEntry(name))) {
      return in.readAllBytes();
    }
  }

  /** An application on the module path may have left out a module that the runtime does have. */
  private static Module module(String name) {
    Optional<Module> loaded = Modules.findLoadedModule(name);
    try {
      return loaded.isPresent() ? loaded.get() : Modules.loadModule(name);
    } catch (FindException e) {
      throw new IllegalStateException(
          "this Java runtime lacks the module "
              + name
              + "; Linger needs "
              + String.join(", ", MODULES),
          e);
    }
  }
}
