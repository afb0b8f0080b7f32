package dev.linger.agent.boot;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * Loads the engine as a named module in a layer of its own. JDK internals are exported to that
 * module alone, and it is not open, so the application cannot reach them through it.
 */
final class EngineModule extends ModuleReference implements ModuleReader {
  static final String ENTRY = "dev.linger.agent.entry.Entry";

  private static final String NAME = "dev.linger.engine";

  // Every loader sees java.lang, so the hooks live there. The compiler cannot put them there, so
  // their name is swapped in each class file for one of the same length, which moves no offset.
  private static final String HOOK_AS_COMPILED = "dev/linger/hook/Hook";
  private static final String HOOK_AS_LOADED = "java/lang/LingerHook";

  private final JarFile jar;

  private record Finder(ModuleReference module) implements ModuleFinder {
    @Override
    public Optional<ModuleReference> find(String name) {
      return name.equals(NAME) ? Optional.of(module) : Optional.empty();
    }

    @Override
    public Set<ModuleReference> findAll() {
      return Set.of(module);
    }
  }

  private EngineModule(JarFile jar) {
    super(
        ModuleDescriptor.newModule(NAME)
            .packages(packages(jar))
            .exports("dev.linger.agent.jmx")
            .build(),
        null);
    this.jar = jar;
  }

  @SuppressWarnings("unchecked")
  static BiFunction<String, Object[], Object> load(
      Instrumentation instrumentation, String options, boolean attached) throws IOException {
    EngineModule source = new EngineModule(new JarFile(ownJar(), false));
    ModuleLayer boot = ModuleLayer.boot();
    Configuration configuration =
        boot.configuration().resolve(new Finder(source), ModuleFinder.of(), Set.of(NAME));
    ModuleLayer.Controller layer =
        ModuleLayer.defineModulesWithOneLoader(
            configuration, List.of(boot), ClassLoader.getPlatformClassLoader());
    Module engine = layer.layer().findModule(NAME).orElseThrow();
    layer.addExports(
        engine, ENTRY.substring(0, ENTRY.lastIndexOf('.')), EngineModule.class.getModule());
    try {
      Method create =
          Class.forName(engine, ENTRY)
              .getMethod("create", Object.class, String.class, boolean.class);
      return (BiFunction<String, Object[], Object>)
          create.invoke(null, instrumentation, options, attached);
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(
          Agent.describe(Objects.requireNonNullElse(e.getCause(), e)), e);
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

  private static Set<String> packages(JarFile jar) {
    Set<String> packages = new HashSet<>();
    for (JarEntry entry : Collections.list(jar.entries())) {
      String name = entry.getName();
      if (name.startsWith("dev/linger/") && name.endsWith(".class")) {
        packages.add(name.substring(0, name.lastIndexOf('/')).replace('/', '.'));
      }
    }
    return packages;
  }

  @Override
  public Optional<InputStream> open(String name) throws IOException {
    JarEntry entry = jar.getJarEntry(name);
    if (entry == null) {
      return Optional.empty();
    }
    try (InputStream in = jar.getInputStream(entry)) {
      String bytes = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
      byte[] renamed =
          bytes.replace(HOOK_AS_COMPILED, HOOK_AS_LOADED).getBytes(StandardCharsets.ISO_8859_1);
      return Optional.of(new ByteArrayInputStream(renamed));
    }
  }

  @Override
  public ModuleReader open() {
    return this;
  }

  @Override
  public Optional<URI> find(String name) {
    return Optional.empty();
  }

  @Override
  public Stream<String> list() {
    return jar.stream().map(JarEntry::getName);
  }

  @Override
  public void close() {}
}
