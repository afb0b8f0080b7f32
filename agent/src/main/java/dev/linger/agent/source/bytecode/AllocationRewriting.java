package dev.linger.agent.source.bytecode;

import dev.linger.agent.instrument.ClassCatalog;
import dev.linger.agent.instrument.ClassHooks;
import dev.linger.agent.source.ClassFilter;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import net.bytebuddy.jar.asm.ClassReader;
import org.jspecify.annotations.Nullable;

/** Decides which classes get allocation hooks, and has them rewritten. */
final class AllocationRewriting implements ClassHooks {
  /** The hooks themselves, the transformer's caller, and code that runs between two threads. */
  private static final List<String> NEVER =
      List.of(
          "java/lang/LingerHook", "sun/instrument/", "java/lang/VirtualThread", "jdk/internal/vm/");

  private final ClassFilter filter;
  private final IntConsumer points;
  private final @Nullable ClassCatalog catalog;
  private final BooleanSupplier ownRetransformation;
  private final AtomicLong skippedMethods = new AtomicLong();

  /** Makes hooks that also tell a catalogue, if there is one, of each class's fields. */
  AllocationRewriting(
      ClassFilter filter,
      IntConsumer points,
      @Nullable ClassCatalog catalog,
      BooleanSupplier ownRetransformation) {
    this.ownRetransformation = ownRetransformation;
    this.filter = filter;
    this.points = points;
    this.catalog = catalog;
  }

  ClassFilter filter() {
    return filter;
  }

  /** How many methods were left as they are because of their size. */
  long skippedMethods() {
    return skippedMethods.get();
  }

  @Override
  public byte @Nullable [] rewrite(
      @Nullable ClassLoader loader, @Nullable Class<?> redefined, byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    String name = reader.getClassName();
    ClassOutline outline = new ClassOutline(reader, classFile);
    // The JVM may yet refuse somebody else's redefinition, so its fields prove nothing.
    if (catalog != null && (redefined == null || ownRetransformation.getAsBoolean())) {
      catalog.add(loader, name, outline.fields(), redefined != null);
    }
    if (!isSampled(name)) {
      return null;
    }
    ClassRewriter rewriter = new ClassRewriter(name, outline, points);
    byte[] rewritten = rewriter.rewrite(reader);
    skippedMethods.addAndGet(rewriter.skippedMethods());
    return rewritten;
  }

  private boolean isSampled(String name) {
    for (int i = 0; i < NEVER.size(); i++) {
      if (name.startsWith(NEVER.get(i))) {
        return false;
      }
    }
    return filter.acceptsAll() || filter.accepts(name.replace('/', '.'));
  }
}
