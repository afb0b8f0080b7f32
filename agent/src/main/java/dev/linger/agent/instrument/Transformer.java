package dev.linger.agent.instrument;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import net.bytebuddy.jar.asm.ClassReader;
import org.jspecify.annotations.Nullable;

/** Rewrites each class as it loads. A class that cannot be rewritten loads unchanged. */
final class Transformer implements ClassFileTransformer {
  private final ClassCatalog catalog;
  private final IntConsumer points;
  private final AtomicLong instrumented = new AtomicLong();
  private final AtomicLong failed = new AtomicLong();
  private final AtomicLong skippedMethods = new AtomicLong();
  private volatile Scope scope;
  private volatile String lastFailure = "";

  Transformer(ClassCatalog catalog, IntConsumer points, Scope scope) {
    this.catalog = catalog;
    this.points = points;
    this.scope = scope;
  }

  Scope scope() {
    return scope;
  }

  void scope(Scope scope) {
    this.scope = scope;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable Module module,
      @Nullable ClassLoader loader,
      @Nullable String givenName,
      @Nullable Class<?> loaded,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (module == Transformer.class.getModule() && module.isNamed()) {
      return null;
    }
    try {
      ClassReader reader = new ClassReader(bytes);
      String name = reader.getClassName();
      ClassOutline outline = new ClassOutline(reader, bytes);
      catalog.add(loader, name, outline.fields(), bytes.length, loaded != null);
      Scope current = scope;
      ClassRewriter rewriter =
          new ClassRewriter(
              name, outline, current.samples(name) ? points : null, current.tracksNative());
      byte[] rewritten = rewriter.rewrite(reader);
      instrumented.addAndGet(rewritten == null ? 0 : 1);
      skippedMethods.addAndGet(rewriter.skippedMethods());
      return rewritten;
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      // No logging here: standard error may be application code that loads classes.
      failed(String.valueOf(givenName), e);
      return null;
    }
  }

  void failed(String name, Throwable cause) {
    failed.incrementAndGet();
    lastFailure = name.replace('/', '.') + " (" + cause.getClass().getSimpleName() + ")";
  }

  Instrumenter.Coverage coverage() {
    return new Instrumenter.Coverage(
        instrumented.get(), failed.get(), skippedMethods.get(), lastFailure);
  }
}
