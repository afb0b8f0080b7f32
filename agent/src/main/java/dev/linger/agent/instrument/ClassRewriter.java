package dev.linger.agent.instrument;

import java.util.function.IntConsumer;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Adds all hooks to one class. It adds no members, so it works on loaded classes too. */
final class ClassRewriter extends ClassVisitor {
  /** HotSpot never compiles a longer method, so hooks must not push one past this. */
  private static final int HUGE_METHOD = 8000;

  /** Past this a jump may need a wider instruction, and with it new stack map frames. */
  private static final int LONGEST_JUMP = Short.MAX_VALUE;

  private static final String SHUTDOWN = "java/lang/Shutdown";

  private final String name;
  private final ClassOutline outline;
  private final @Nullable IntConsumer points;
  private final NativeHooks.@Nullable Target nativeTarget;
  private int methods;
  private int skipped;

  /** Makes a rewriter, which adds no allocation hooks if {@code points} is null. */
  ClassRewriter(
      String name, ClassOutline outline, @Nullable IntConsumer points, boolean trackNative) {
    super(Opcodes.ASM9);
    this.name = name;
    this.outline = outline;
    this.points = points;
    this.nativeTarget = NativeHooks.targetOf(name, trackNative);
  }

  /** The new class file, or null if it needs no hooks. */
  byte @Nullable [] rewrite(ClassReader reader) {
    if ((points == null || !outline.allocates())
        && nativeTarget == null
        && !name.equals(SHUTDOWN)) {
      return null;
    }
    ClassWriter writer = new ClassWriter(reader, 0);
    cv = nativeTarget == null ? writer : new NativeHookVisitor(writer, nativeTarget, name);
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
    if (name.equals(SHUTDOWN) && method.equals("runHooks")) {
      visitor = new ExitHook(visitor);
    }
    if (points == null
        || outline.allocations(index) == 0
        || AllocatingCalls.countedByCallers(name, method)) {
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

  /** Shutdown hooks run in parallel, so one of Linger's own could not see what the others free. */
  private static final class ExitHook extends MethodVisitor {
    ExitHook(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, AllocationHooks.HOOK, "exiting", "()V", false);
    }
  }
}
