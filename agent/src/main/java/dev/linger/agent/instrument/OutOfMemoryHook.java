package dev.linger.agent.instrument;

import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Tells the engine of each {@link OutOfMemoryError} that Java code makes, as it does for direct
 * memory, and of each one that ends a thread. The JVM makes its own without a constructor.
 */
final class OutOfMemoryHook extends ClassVisitor {
  static final String ERROR = "java/lang/OutOfMemoryError";
  static final String GROUP = "java/lang/ThreadGroup";

  private final String name;

  OutOfMemoryHook(ClassVisitor next, String name) {
    super(Opcodes.ASM9, next);
    this.name = name;
  }

  static boolean isTarget(String name) {
    return name.equals(ERROR) || name.equals(GROUP);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String method, String descriptor, String signature, String[] exceptions) {
    MethodVisitor next = super.visitMethod(access, method, descriptor, signature, exceptions);
    boolean made = name.equals(ERROR) && method.equals("<init>");
    return made || method.equals("uncaughtException") ? new Report(next, made) : next;
  }

  private static final class Report extends MethodVisitor {
    private final boolean constructor;

    Report(MethodVisitor next, boolean constructor) {
      super(Opcodes.ASM9, next);
      this.constructor = constructor;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (!constructor) {
        report(2);
      }
    }

    @Override
    public void visitInsn(int opcode) {
      if (constructor && opcode == Opcodes.RETURN) {
        report(0);
      }
      super.visitInsn(opcode);
    }

    private void report(int local) {
      mv.visitVarInsn(Opcodes.ALOAD, local);
      mv.visitMethodInsn(
          Opcodes.INVOKESTATIC,
          "java/lang/LingerHook",
          "thrown",
          "(Ljava/lang/Throwable;)V",
          false);
    }
  }
}
