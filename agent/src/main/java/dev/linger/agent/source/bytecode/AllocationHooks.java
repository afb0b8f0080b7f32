package dev.linger.agent.source.bytecode;

import java.util.function.IntConsumer;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Adds {@code dup, sipush, invokestatic} after each allocation in one method. That needs no new
 * stack map frames, whose computation would load classes.
 */
final class AllocationHooks extends NewTracker {
  /** The most bytes that one hook adds. */
  static final int HOOK_SIZE = 7;

  private static final String HOOK = "java/lang/LingerHookAllocation";

  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String PRIMITIVES = "ZCFDBSIJ";

  private final String owner;
  private final IntConsumer points;
  private int hash;

  /** Makes a visitor that tells {@code points} of each switch that it uses. */
  AllocationHooks(
      MethodVisitor next, String owner, String method, String descriptor, IntConsumer points) {
    super(next);
    this.owner = owner;
    this.points = points;
    this.hash = (owner.hashCode() * 31 + method.hashCode()) * 31 + descriptor.hashCode();
  }

  private void hook(String name, String type) {
    int point = HookPoints.of(owner, hash++);
    points.accept(point);
    mv.visitInsn(Opcodes.DUP);
    mv.visitIntInsn(Opcodes.SIPUSH, point);
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, HOOK, name, "(" + type + "I)V", false);
  }

  @Override
  void constructed(String type) {
    if (!AllocatingCalls.newCountedByCallers(owner, type)) {
      hook("object", OBJECT);
    }
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    super.visitIntInsn(opcode, operand);
    if (opcode == Opcodes.NEWARRAY) {
      hook("array", "[" + PRIMITIVES.charAt(operand - Opcodes.T_BOOLEAN));
    }
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    super.visitTypeInsn(opcode, type);
    if (opcode == Opcodes.ANEWARRAY) {
      hook("array", "[" + OBJECT);
    }
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    super.visitMultiANewArrayInsn(descriptor, dimensions);
    hook("nested", OBJECT);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String callee, String name, String descriptor, boolean isInterface) {
    super.visitMethodInsn(opcode, callee, name, descriptor, isInterface);
    String hook =
        AllocatingCalls.hookFor(/* caller= */ owner, /* owner= */ callee, name, descriptor);
    if (hook != null) {
      hook(hook, hook.equals("array") ? descriptor.substring(descriptor.indexOf(')') + 1) : OBJECT);
    }
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
    if (AllocatingCalls.allocates(bootstrap, descriptor)) {
      hook("object", OBJECT);
    }
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    super.visitMaxs(stack + 2, locals);
  }
}
