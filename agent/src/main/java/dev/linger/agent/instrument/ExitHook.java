package dev.linger.agent.instrument;

import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Calls the engine before the JVM runs its shutdown hooks. Those run in parallel, so one of
 * Linger's own could not see what the others free.
 */
final class ExitHook extends ClassVisitor {
  static final String TARGET = "java/lang/Shutdown";

  ExitHook(ClassVisitor next) {
    super(Opcodes.ASM9, next);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String method, String descriptor, String signature, String[] exceptions) {
    MethodVisitor next = super.visitMethod(access, method, descriptor, signature, exceptions);
    return method.equals("runHooks") ? new CallFirst(next) : next;
  }

  private static final class CallFirst extends MethodVisitor {
    CallFirst(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/LingerHook", "exiting", "()V", false);
    }
  }
}
