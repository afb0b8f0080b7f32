package dev.linger.agent.entry;

import dev.linger.Options;
import dev.linger.agent.host.OwnJar;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import jdk.internal.access.SharedSecrets;
import jdk.internal.module.Modules;

/** The engine's first code. It gets the access that the engine needs, and defines the hooks. */
public final class Entry {
  private static final List<String> MODULES =
      List.of("java.instrument", "java.management", "jdk.management", "jdk.jfr");
  private static final List<String> HOOKS =
      List.of(
          "Sink",
          "NativeSink",
          "Native",
          "AllocationSink",
          "Allocation",
          "Allocation$Control",
          "",
          "$Control");

  private Entry() {}

  public static BiFunction<String, Object[], Object> create(
      Object instrumentation, String options, boolean attached) throws IOException {
    Module self = Entry.class.getModule();
    self.addReads(ModuleLayer.boot().findModule("java.instrument").orElseThrow());
    Instrumentation jvm = (Instrumentation) instrumentation;
    Set<Module> to = Set.of(self);
    Map<String, Set<Module>> exports =
        Map.of("jdk.internal.access", to, "jdk.internal.misc", to, "jdk.internal.module", to);
    Map<String, Set<Module>> opens = Map.of("java.lang", to, "java.lang.ref", to);
    jvm.redefineModule(Object.class.getModule(), Set.of(), exports, opens, Set.of(), Map.of());
    for (String name : MODULES) {
      Module module = module(name);
      self.addReads(module);
      if (name.equals("jdk.management")) {
        jvm.redefineModule(
            module,
            Set.of(),
            Map.of(),
            Map.of("com.sun.management.internal", to),
            Set.of(),
            Map.of());
      }
    }

    for (String suffix : HOOKS) {
      // Written in parts, because the whole name of a hook is changed as this class is loaded.
      try (InputStream in =
          Objects.requireNonNull(
              OwnJar.open(String.join("/", "dev/linger", "hook", "Hook" + suffix + ".class")))) {
        SharedSecrets.getJavaLangAccess()
            .defineClass(null, "java.lang.LingerHook" + suffix, in.readAllBytes(), null, "linger");
      }
    }
    return Commands.connect(jvm, Options.parse(options), attached);
  }

  /** An application on the module path may have left out a module that the runtime does have. */
  private static Module module(String name) {
    Optional<Module> loaded = ModuleLayer.boot().findModule(name);
    try {
      return loaded.isPresent() ? loaded.get() : Modules.loadModule(name);
    } catch (java.lang.module.FindException e) {
      throw new IllegalStateException(
          "this Java runtime lacks the module "
              + name
              + "; Linger needs "
              + String.join(", ", MODULES),
          e);
    }
  }
}
