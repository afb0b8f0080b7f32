package dev.linger.agent.source.bytecode;

import static net.bytebuddy.jar.asm.Opcodes.ACONST_NULL;
import static net.bytebuddy.jar.asm.Opcodes.ALOAD;
import static net.bytebuddy.jar.asm.Opcodes.ARETURN;
import static net.bytebuddy.jar.asm.Opcodes.ASTORE;
import static net.bytebuddy.jar.asm.Opcodes.DUP;
import static net.bytebuddy.jar.asm.Opcodes.DUP_X1;
import static net.bytebuddy.jar.asm.Opcodes.GOTO;
import static net.bytebuddy.jar.asm.Opcodes.ICONST_0;
import static net.bytebuddy.jar.asm.Opcodes.ICONST_1;
import static net.bytebuddy.jar.asm.Opcodes.IFEQ;
import static net.bytebuddy.jar.asm.Opcodes.INVOKESPECIAL;
import static net.bytebuddy.jar.asm.Opcodes.JSR;
import static net.bytebuddy.jar.asm.Opcodes.NEW;
import static net.bytebuddy.jar.asm.Opcodes.POP;
import static net.bytebuddy.jar.asm.Opcodes.RET;
import static net.bytebuddy.jar.asm.Opcodes.V17;
import static net.bytebuddy.jar.asm.Opcodes.V1_2;
import static net.bytebuddy.jar.asm.Opcodes.V1_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.agent.source.bytecode.Rewritten.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.utility.visitor.StackAwareMethodVisitor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Code that today's javac does not write. */
class NewTrackerTest {
  private static final String LIST = "java/util/ArrayList";

  private static Call run(int version, Consumer<MethodVisitor> body)
      throws ReflectiveOperationException {
    return new Rewritten(Rewritten.classFileOf(version, body)).call("make");
  }

  private static void allocate(MethodVisitor code) {
    code.visitTypeInsn(NEW, LIST);
    code.visitInsn(DUP);
  }

  private static void construct(MethodVisitor code) {
    code.visitMethodInsn(INVOKESPECIAL, LIST, "<init>", "()V", false);
  }

  @ParameterizedTest
  @ValueSource(ints = {V1_4, V17})
  void anObjectIsFollowedAcrossABranchWithOrWithoutFrames(int version)
      throws ReflectiveOperationException {
    Call call =
        run(
            version,
            code -> {
              Label otherwise = new Label();
              Label end = new Label();
              allocate(code);
              code.visitInsn(ICONST_0);
              code.visitJumpInsn(IFEQ, otherwise);
              code.visitInsn(ICONST_1);
              code.visitJumpInsn(GOTO, end);
              code.visitLabel(otherwise);
              code.visitInsn(ICONST_0);
              code.visitLabel(end);
              code.visitMethodInsn(INVOKESPECIAL, LIST, "<init>", "(I)V", false);
            });

    assertThat(call.seen()).singleElement().isSameAs(call.result());
  }

  @Test
  void aConstructorCallThatComesBeforeItsNewIsHooked() throws ReflectiveOperationException {
    Call call =
        run(
            V17,
            code -> {
              Label first = new Label();
              Label second = new Label();
              code.visitJumpInsn(GOTO, first);
              code.visitLabel(second);
              construct(code);
              code.visitInsn(ARETURN);
              code.visitLabel(first);
              allocate(code);
              code.visitJumpInsn(GOTO, second);
            });

    assertThat(call.seen()).singleElement().isSameAs(call.result());
  }

  @Test
  void objectsMadeInAndAfterASubroutineAreSeen() throws ReflectiveOperationException {
    Call call =
        run(
            V1_2,
            code -> {
              Label subroutine = new Label();
              code.visitJumpInsn(JSR, subroutine);
              allocate(code);
              construct(code);
              code.visitInsn(ARETURN);
              code.visitLabel(subroutine);
              code.visitVarInsn(ASTORE, 0);
              allocate(code);
              construct(code);
              code.visitInsn(POP);
              code.visitVarInsn(RET, 0);
            });

    assertThat(call.seen()).hasSize(2).last().isSameAs(call.result());
  }

  @Test
  void anObjectThatIsDroppedGetsNoHook() throws ReflectiveOperationException {
    Call call =
        run(
            V17,
            code -> {
              allocate(code);
              code.visitInsn(POP);
              construct(code);
              code.visitInsn(ACONST_NULL);
            });

    assertThat(call.seen()).isEmpty();
  }

  @Test
  void anotherValueOnTopIsNotTakenForTheNewObject() throws ReflectiveOperationException {
    Call call =
        run(
            V17,
            code -> {
              code.visitLdcInsn("on top");
              code.visitTypeInsn(NEW, LIST);
              code.visitInsn(DUP_X1);
              construct(code);
            });

    assertThat(call.result()).isEqualTo("on top");
    assertThat(call.seen()).isEmpty();
  }

  @Test
  void anOuterUnfinishedObjectIsNotTakenForTheNewOne() throws ReflectiveOperationException {
    Call call =
        run(
            V17,
            code -> {
              allocate(code);
              code.visitTypeInsn(NEW, LIST);
              construct(code);
              construct(code);
            });

    assertThat(call.seen()).singleElement().isSameAs(call.result());
  }

  @Test
  void anObjectThatIsConstructedFromALocalGetsNoHook() throws ReflectiveOperationException {
    Call call =
        run(
            V17,
            code -> {
              code.visitTypeInsn(NEW, LIST);
              code.visitVarInsn(ASTORE, 0);
              code.visitVarInsn(ALOAD, 0);
              construct(code);
              code.visitVarInsn(ALOAD, 0);
            });

    assertThat(call.result()).isInstanceOf(ArrayList.class);
    assertThat(call.seen()).isEmpty();
  }

  /** Every instruction that the table covers, except those after which no code follows. */
  static IntStream opcodes() {
    return Stream.of(
            IntStream.rangeClosed(Opcodes.NOP, Opcodes.SIPUSH),
            IntStream.rangeClosed(Opcodes.ILOAD, ALOAD),
            IntStream.rangeClosed(Opcodes.IALOAD, ASTORE),
            IntStream.rangeClosed(Opcodes.IASTORE, Opcodes.LXOR),
            IntStream.rangeClosed(Opcodes.I2L, Opcodes.IF_ACMPNE),
            IntStream.rangeClosed(Opcodes.NEWARRAY, Opcodes.ARRAYLENGTH),
            IntStream.rangeClosed(Opcodes.CHECKCAST, Opcodes.MONITOREXIT),
            IntStream.of(Opcodes.IFNULL, Opcodes.IFNONNULL))
        .flatMapToInt(range -> range);
  }

  @ParameterizedTest
  @MethodSource("opcodes")
  void anInstructionChangesTheStackByAsMuchAsByteBuddySays(int opcode)
      throws NoSuchMethodException {
    List<String> constructed = new ArrayList<>();
    MethodVisitor tracker =
        new NewTracker(new MethodVisitor(Opcodes.ASM9) {}) {
          @Override
          void constructed(String type) {
            constructed.add(type);
          }
        };
    StackAwareMethodVisitor counted =
        (StackAwareMethodVisitor)
            StackAwareMethodVisitor.of(
                tracker, new MethodDescription.ForLoadedMethod(Object.class.getMethod("notify")));

    allocate(tracker);
    for (int i = 0; i < 4; i++) {
      counted.visitInsn(ICONST_0);
    }
    emit(counted, opcode);
    counted.drainStack();
    construct(tracker);

    assertThat(constructed).containsExactly(LIST);
  }

  private static void emit(MethodVisitor code, int opcode) {
    if (opcode == Opcodes.BIPUSH || opcode == Opcodes.SIPUSH || opcode == Opcodes.NEWARRAY) {
      code.visitIntInsn(opcode, Opcodes.T_INT);
    } else if ((opcode >= Opcodes.ILOAD && opcode <= ALOAD)
        || (opcode >= Opcodes.ISTORE && opcode <= ASTORE)) {
      code.visitVarInsn(opcode, 0);
    } else if ((opcode >= IFEQ && opcode <= Opcodes.IF_ACMPNE) || opcode >= Opcodes.IFNULL) {
      code.visitJumpInsn(opcode, new Label());
    } else if (opcode == Opcodes.ANEWARRAY
        || opcode == Opcodes.CHECKCAST
        || opcode == Opcodes.INSTANCEOF) {
      code.visitTypeInsn(opcode, LIST);
    } else {
      code.visitInsn(opcode);
    }
  }
}
