package dev.linger.agent.instrument;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Reports each class that Java code defines, after the native call that does it. A transformer
 * would not do: the JVM shows it no hidden class.
 */
final class DefinitionHook extends MethodVisitor {
  private int bytes = -1;
  private int buffer = -1;
  private int length = -1;
  private int flags = -1;

  /** The parameters are a class file as an array, a range of one or a buffer, and maybe flags. */
  DefinitionHook(MethodVisitor next, int access, String descriptor) {
    super(Opcodes.ASM9, next);
    boolean ranged = descriptor.contains("[BII");
    int variable = (access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      switch (parameter.getDescriptor()) {
        case "[B" -> bytes = variable;
        case "Ljava/nio/ByteBuffer;" -> buffer = variable;
        case "I" -> flags = ranged ? -1 : variable;
        default -> {}
      }
      variable += parameter.getSize();
    }
    if (ranged) {
      length = bytes + 2;
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    if (opcode != Opcodes.INVOKESTATIC
        || !owner.equals("java/lang/ClassLoader")
        || !name.startsWith("defineClass")
        || !descriptor.endsWith(")Ljava/lang/Class;")
        || (bytes < 0 && buffer < 0)) {
      return;
    }
    mv.visitInsn(Opcodes.DUP);
    if (length >= 0) {
      mv.visitVarInsn(Opcodes.ILOAD, length);
    } else if (bytes >= 0) {
      mv.visitVarInsn(Opcodes.ALOAD, bytes);
      mv.visitInsn(Opcodes.ARRAYLENGTH);
    } else {
      mv.visitVarInsn(Opcodes.ALOAD, buffer);
      mv.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "java/nio/Buffer", "remaining", "()I", false);
    }
    if (flags >= 0) {
      mv.visitVarInsn(Opcodes.ILOAD, flags);
    } else {
      mv.visitInsn(Opcodes.ICONST_0);
    }
    mv.visitMethodInsn(
        Opcodes.INVOKESTATIC, NativeHooks.HOOK, "classDefined", "(Ljava/lang/Class;II)V", false);
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    super.visitMaxs(stack + 3, locals);
  }
}
