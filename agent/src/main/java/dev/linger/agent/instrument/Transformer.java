package dev.linger.agent.instrument;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites classes as they load. Unless a source hooks every class, it reads no more than the names
 * of all but a few. A class that cannot be rewritten loads unchanged.
 */
final class Transformer implements ClassFileTransformer {
  private final AtomicLong instrumented = new AtomicLong();
  private final AtomicLong failed = new AtomicLong();
  private volatile boolean tracksNative;
  private volatile @Nullable ClassHooks everyClass;
  private volatile String lastFailure = "";

  boolean tracksNative() {
    return tracksNative;
  }

  void trackNative(boolean on) {
    tracksNative = on;
  }

  void hookEveryClass(ClassHooks hooks) {
    everyClass = hooks;
  }

  boolean hooksEveryClass() {
    return everyClass != null;
  }

  /** How the names of all {@linkplain #isTarget targets} end. */
  static List<String> targetEndings() {
    List<String> endings =
        new ArrayList<>(List.of(ExitHook.TARGET, OutOfMemoryHook.ERROR, OutOfMemoryHook.GROUP));
    for (NativeHooks.Target target : NativeHooks.Target.values()) {
      endings.addAll(target.names);
    }
    return endings;
  }

  /** Whether a class is one of the few that have hooks with any source. */
  static boolean isTarget(String name, boolean tracksNative) {
    return name.equals(ExitHook.TARGET)
        || OutOfMemoryHook.isTarget(name)
        || NativeHooks.targetOf(name, tracksNative) != null;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable Module module,
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> loaded,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (module == Transformer.class.getModule() && module.isNamed()) {
      return null;
    }
    try {
      ClassHooks hooks = everyClass;
      byte[] rewritten = hooks == null ? null : hooks.rewrite(loader, loaded, bytes);
      if (name != null && isTarget(name, tracksNative)) {
        rewritten = rewriteTarget(name, rewritten == null ? bytes : rewritten);
      }
      instrumented.addAndGet(rewritten == null ? 0 : 1);
      return rewritten;
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      // No logging here: standard error may be application code that loads classes.
      failed(String.valueOf(name), e.getClass().getSimpleName());
      return null;
    }
  }

  private static byte[] rewriteTarget(String name, byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    NativeHooks.Target target = NativeHooks.targetOf(name);
    if (target != null) {
      reader.accept(new NativeHookVisitor(writer, target, name), 0);
    } else {
      reader.accept(
          name.equals(ExitHook.TARGET) ? new ExitHook(writer) : new OutOfMemoryHook(writer, name),
          0);
    }
    return writer.toByteArray();
  }

  void failed(String name, String cause) {
    failed.incrementAndGet();
    lastFailure = name.replace('/', '.') + " (" + cause + ")";
  }

  Instrumenter.Coverage coverage() {
    return new Instrumenter.Coverage(instrumented.get(), failed.get(), lastFailure);
  }
}
