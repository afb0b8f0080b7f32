package dev.linger.agent.source.bytecode;

import java.util.function.IntConsumer;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Adds allocation hooks to one class. It adds no members, so it works on loaded classes too. */
final class ClassRewriter extends ClassVisitor {
  /** HotSpot never compiles a longer method, so hooks must not push one past this. */
  private static final int HUGE_METHOD = 8000;

  /** Past this a jump may need a wider instruction, and with it new stack map frames. */
  private static final int LONGEST_JUMP = Short.MAX_VALUE;

  private final String name;
  private final ClassOutline outline;
  private final IntConsumer points;
  private int methods;
  private int skipped;

  /** Makes a rewriter that tells {@code points} of each switch that it uses. */
  ClassRewriter(String name, ClassOutline outline, IntConsumer points) {
    super(Opcodes.ASM9);
    this.name = name;
    this.outline = outline;
    this.points = points;
  }

  /** The new class file, or null if it needs no hooks. */
  byte @Nullable [] rewrite(ClassReader reader) {
    if (!outline.allocates()) {
      return null;
    }
    ClassWriter writer = new ClassWriter(reader, 0);
    cv = writer;
    reader.accept(this, 0);
    return writer.toByteArray();
  }

  /** How many methods were left as they are because of their size. */
  int skippedMethods() {
    return skipped;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String method, String descriptor, String signature, String[] exceptions) {
    int index = methods++;
    MethodVisitor visitor = super.visitMethod(access, method, descriptor, signature, exceptions);
    if (outline.allocations(index) == 0 || AllocatingCalls.countedByCallers(name, method)) {
      return visitor;
    }
    int before = outline.codeLength(index);
    int after = before + outline.allocations(index) * AllocationHooks.HOOK_SIZE;
    if (after > LONGEST_JUMP
        || (before <= HUGE_METHOD && after > HUGE_METHOD && !method.equals("<clinit>"))) {
      skipped++;
      return visitor;
    }
    return new AllocationHooks(visitor, name, method, descriptor, points);
  }
}
