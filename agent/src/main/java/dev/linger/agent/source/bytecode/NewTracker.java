package dev.linger.agent.source.bytecode;

import java.util.Arrays;
import java.util.IdentityHashMap;
import net.bytebuddy.jar.asm.ConstantDynamic;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Follows uninitialised objects on the operand stack, to tell whether a constructor call leaves its
 * object on top. javac's {@code new, dup} does; other compilers and agents store, swap or drop it.
 *
 * <p>Only the slots from the lowest such object upward are modelled, so most code costs nothing.
 *
 * <p>ASM's {@code AnalyzerAdapter} models every local and slot, and needs expanded frames. With it,
 * a JVM that samples with bytecode hooks takes about 15% more CPU time to start. It also refuses
 * {@code jsr}, and loses the stack after a {@code goto} in class files from before Java 6. Byte
 * Buddy's {@code StackAwareMethodVisitor} knows only the sizes of values, and not which of them are
 * the same object. {@code NewTrackerTest} checks the table of stack effects against that visitor.
 */
abstract class NewTracker extends MethodVisitor {
  // Slots popped and pushed by each instruction without operands, indexed by opcode.
  private static final String POPS = table(true);
  private static final String PUSHES = table(false);

  private final IdentityHashMap<Label, Object[]> atLabels = new IdentityHashMap<>(2);
  private @Nullable Object[] slots = new Object[8];
  private int size;

  NewTracker(MethodVisitor next) {
    super(Opcodes.ASM9, next);
  }

  /** Called right after a constructor call that leaves its object on top of the stack. */
  abstract void constructed(String type);

  private static String table(boolean pops) {
    char[] table = new char[Opcodes.IFNONNULL + 1];
    // Each row: the first opcode, then pops and pushes for it and for the ones that follow.
    String[] rows = {
      "1 01 01 01 01 01 01 01 01 02 02 01 01 01 02 02 01 01",
      "21 01 02 01 02 01",
      "46 21 22 21 22 21 21 21 21 10 20 10 20 10",
      "79 30 40 30 40 30 30 30 30 10 20 12 23 34 24 35 46 22",
      "96 21 42 21 42 21 42 21 42 21 42 21 42 21 42 21 42 21 42 21 42 11 22 11 22",
      "120 21 32 21 32 21 32 21 42 21 42 21 42",
      "133 12 11 12 21 21 22 11 12 12 21 22 21 11 11 11 41 21 21 41 41",
      "153 10 10 10 10 10 10 20 20 20 20 20 20 20 20",
      "170 10 10",
      "188 11 11 11 10 11 11 10 10",
      "198 10 10"
    };
    for (String row : rows) {
      String[] cells = row.split(" ", -1);
      for (int i = 1; i < cells.length; i++) {
        table[Integer.parseInt(cells[0]) + i - 1] = (char) (cells[i].charAt(pops ? 0 : 1) - '0');
      }
    }
    return new String(table);
  }

  private void push(@Nullable Object tag) {
    if (size == 0 && tag == null) {
      return;
    }
    if (size == slots.length) {
      slots = Arrays.copyOf(slots, size * 2);
    }
    slots[size++] = tag;
  }

  private void apply(int pops, int pushes) {
    size = Math.max(0, size - pops);
    for (int i = 0; i < pushes && size > 0; i++) {
      push(null);
    }
  }

  private void apply(int opcode) {
    apply(POPS.charAt(opcode), PUSHES.charAt(opcode));
  }

  private void branchTo(Label label) {
    if (size > 0) {
      atLabels.put(label, Arrays.copyOf(slots, size));
    }
  }

  @Override
  public void visitFrame(int type, int locals, Object[] local, int stackSize, Object[] stack) {
    super.visitFrame(type, locals, local, stackSize, stack);
    size = 0;
    for (int i = 0; i < stackSize; i++) {
      push(stack[i] instanceof Label ? stack[i] : null);
      if (Opcodes.LONG.equals(stack[i]) || Opcodes.DOUBLE.equals(stack[i])) {
        push(null);
      }
    }
  }

  /** Class files from before Java 6 have no frames, so a branch carries the stack to its target. */
  @Override
  public void visitLabel(Label label) {
    super.visitLabel(label);
    Object[] carried = size == 0 && !atLabels.isEmpty() ? atLabels.remove(label) : null;
    if (carried != null) {
      slots = carried;
      size = carried.length;
    }
  }

  @Override
  public void visitInsn(int opcode) {
    super.visitInsn(opcode);
    if (size == 0) {
      return;
    }
    if (opcode == Opcodes.DUP) {
      push(slots[size - 1]);
    } else if (opcode == Opcodes.ATHROW
        || (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN)) {
      size = 0;
    } else {
      apply(opcode);
    }
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    super.visitIntInsn(opcode, operand);
    apply(opcode);
  }

  @Override
  public void visitVarInsn(int opcode, int variable) {
    super.visitVarInsn(opcode, variable);
    apply(opcode == Opcodes.RET ? size : POPS.charAt(opcode), PUSHES.charAt(opcode));
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    super.visitTypeInsn(opcode, type);
    if (opcode == Opcodes.NEW) {
      push(new Object());
    } else {
      apply(opcode);
    }
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    super.visitFieldInsn(opcode, owner, name, descriptor);
    int value = descriptor.equals("J") || descriptor.equals("D") ? 2 : 1;
    int receiver = opcode >= Opcodes.GETFIELD ? 1 : 0;
    boolean reads = opcode == Opcodes.GETFIELD || opcode == Opcodes.GETSTATIC;
    apply(receiver + (reads ? 0 : value), reads ? value : 0);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    if (size == 0) {
      return;
    }
    int sizes = Type.getArgumentsAndReturnSizes(descriptor);
    int pops = (sizes >> 2) - (opcode == Opcodes.INVOKESTATIC ? 1 : 0);
    int receiver = size - pops;
    if (name.equals("<init>")
        && receiver > 0
        && slots[receiver] != null
        && slots[receiver] == slots[receiver - 1]) {
      apply(pops + 1, 1);
      constructed(owner);
    } else {
      apply(pops, sizes & 3);
    }
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
    int sizes = Type.getArgumentsAndReturnSizes(descriptor);
    apply((sizes >> 2) - 1, sizes & 3);
  }

  @Override
  public void visitJumpInsn(int opcode, Label label) {
    super.visitJumpInsn(opcode, label);
    apply(opcode == Opcodes.JSR ? size : POPS.charAt(opcode), 0);
    branchTo(label);
    if (opcode == Opcodes.GOTO) {
      size = 0;
    }
  }

  @Override
  public void visitLdcInsn(Object value) {
    super.visitLdcInsn(value);
    boolean wide =
        value instanceof Long
            || value instanceof Double
            || (value instanceof ConstantDynamic constant && constant.getSize() == 2);
    apply(0, wide ? 2 : 1);
  }

  @Override
  public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... labels) {
    super.visitTableSwitchInsn(min, max, otherwise, labels);
    size = 0;
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] labels) {
    super.visitLookupSwitchInsn(otherwise, keys, labels);
    size = 0;
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    super.visitMultiANewArrayInsn(descriptor, dimensions);
    apply(dimensions, 1);
  }
}
