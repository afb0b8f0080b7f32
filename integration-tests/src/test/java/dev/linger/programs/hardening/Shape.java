package dev.linger.programs.hardening;

import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP_X1;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.ICONST_5;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.JSR;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.RET;
import static org.objectweb.asm.Opcodes.SWAP;
import static org.objectweb.asm.Opcodes.V17;
import static org.objectweb.asm.Opcodes.V1_1;
import static org.objectweb.asm.Opcodes.V1_4;
import static org.objectweb.asm.Opcodes.V1_6;

import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Legal bytecode that has broken other agents. Each is a method {@code Object make(boolean)}. */
enum Shape {
  USUAL(V17, Shape::usual),
  NEW_WITHOUT_DUP(
      V17,
      code -> {
        code.visitTypeInsn(NEW, Shape.LIST);
        construct(code);
        code.visitLdcInsn("the new object is gone");
      }),
  NEW_UNDER_ANOTHER_VALUE(
      V17,
      code -> {
        code.visitLdcInsn("on top");
        code.visitTypeInsn(NEW, Shape.LIST);
        code.visitInsn(DUP_X1);
        construct(code);
      }),
  NEW_ABOVE_AN_INT(
      V17,
      code -> {
        code.visitInsn(ICONST_1);
        code.visitTypeInsn(NEW, Shape.LIST);
        construct(code);
        code.visitTypeInsn(ANEWARRAY, Shape.LIST);
      }),
  NEW_IN_A_LOCAL(
      V17,
      code -> {
        code.visitTypeInsn(NEW, Shape.LIST);
        code.visitVarInsn(ASTORE, 1);
        code.visitVarInsn(ALOAD, 1);
        construct(code);
        code.visitVarInsn(ALOAD, 1);
      }),
  NEW_THAT_IS_NEVER_CONSTRUCTED(
      V17,
      code -> {
        code.visitTypeInsn(NEW, Shape.LIST);
        code.visitInsn(DUP);
        code.visitInsn(POP2);
        code.visitTypeInsn(NEW, Shape.LIST);
        construct(code);
        code.visitInsn(ACONST_NULL);
      }),
  DUP_THAT_IS_POPPED(
      V17,
      code -> {
        code.visitTypeInsn(NEW, Shape.LIST);
        code.visitInsn(DUP);
        code.visitInsn(POP);
        construct(code);
        code.visitInsn(ACONST_NULL);
      }),
  CONSTRUCTED_OUT_OF_ORDER(
      V17,
      code -> {
        code.visitTypeInsn(NEW, Shape.LIST);
        code.visitInsn(DUP);
        code.visitTypeInsn(NEW, Shape.LIST);
        code.visitInsn(DUP);
        code.visitVarInsn(ASTORE, 1);
        code.visitInsn(SWAP);
        construct(code);
        construct(code);
      }),
  TWO_CONSTRUCTOR_CALLS_FOR_ONE_NEW(V17, Shape::branching),
  TWO_CONSTRUCTOR_CALLS_WITHOUT_FRAMES(V1_4, Shape::branching),
  CONSTRUCTOR_CALL_BEFORE_ITS_NEW(
      V17,
      code -> {
        Label allocate = new Label();
        Label call = new Label();
        code.visitJumpInsn(GOTO, allocate);
        code.visitLabel(call);
        construct(code);
        code.visitInsn(ARETURN);
        code.visitLabel(allocate);
        code.visitTypeInsn(NEW, Shape.LIST);
        code.visitInsn(DUP);
        code.visitJumpInsn(GOTO, call);
      }),
  SUBROUTINE(
      V1_1,
      code -> {
        Label subroutine = new Label();
        code.visitJumpInsn(JSR, subroutine);
        usual(code);
        code.visitInsn(ARETURN);
        code.visitLabel(subroutine);
        code.visitVarInsn(ASTORE, 1);
        allocateMany(code, 1);
        code.visitVarInsn(RET, 1);
      }),
  /** 65,528 of the 65,535 bytes that a method may have. */
  NEARLY_64_KB(
      V17,
      code -> {
        allocateMany(code, 8_190);
        usual(code);
      }),
  /** Any hook pushes the jump past 16 bits, and widening it needs new frames. */
  JUMP_OF_NEARLY_32_KB(
      V17,
      code -> {
        Label end = new Label();
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFEQ, end);
        allocateMany(code, 4_095);
        code.visitLabel(end);
        usual(code);
      }),
  /** To compute this method's frames, an agent would have to load the two classes. */
  MERGE_OF_MISSING_CLASSES(
      V17,
      code -> {
        Label other = new Label();
        Label merge = new Label();
        code.visitInsn(ACONST_NULL);
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFEQ, other);
        code.visitTypeInsn(CHECKCAST, "missing/One");
        code.visitJumpInsn(GOTO, merge);
        code.visitLabel(other);
        code.visitTypeInsn(CHECKCAST, "missing/Other");
        code.visitLabel(merge);
        usual(code);
      }),
  NEWEST_VERSION(V17 + Runtime.version().feature() - 17, Shape::usual),
  VERSION_FROM_THE_FUTURE(200, Shape::usual);

  private static final String LIST = "java/util/ArrayList";

  private final int version;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Consumer<MethodVisitor> body;

  Shape(int version, Consumer<MethodVisitor> body) {
    this.version = version;
    this.body = body;
  }

  byte[] classFile(String name) {
    boolean hasFrames = (version & 0xFFFF) >= V1_6;
    ClassWriter writer =
        new ClassWriter(hasFrames ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS) {
          @Override
          protected String getCommonSuperClass(String one, String other) {
            return "java/lang/Object";
          }
        };
    writer.visit(version, ACC_PUBLIC, name, null, "java/lang/Object", null);
    MethodVisitor code =
        writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "make", "(Z)Ljava/lang/Object;", null, null);
    body.accept(code);
    code.visitInsn(ARETURN);
    code.visitMaxs(0, 0);
    return writer.toByteArray();
  }

  private static void usual(MethodVisitor code) {
    code.visitTypeInsn(NEW, LIST);
    code.visitInsn(DUP);
    construct(code);
  }

  private static void construct(MethodVisitor code) {
    code.visitMethodInsn(INVOKESPECIAL, LIST, "<init>", "()V", false);
  }

  /** Eight bytes of code for each. */
  private static void allocateMany(MethodVisitor code, int count) {
    for (int i = 0; i < count; i++) {
      usual(code);
      code.visitInsn(POP);
    }
  }

  private static void branching(MethodVisitor code) {
    Label other = new Label();
    code.visitTypeInsn(NEW, LIST);
    code.visitInsn(DUP);
    code.visitVarInsn(ILOAD, 0);
    code.visitJumpInsn(IFEQ, other);
    construct(code);
    code.visitInsn(ARETURN);
    code.visitLabel(other);
    code.visitInsn(ICONST_5);
    code.visitMethodInsn(INVOKESPECIAL, LIST, "<init>", "(I)V", false);
  }
}
