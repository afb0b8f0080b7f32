package dev.linger.agent.source.bytecode;

import static net.bytebuddy.jar.asm.Opcodes.ACONST_NULL;
import static net.bytebuddy.jar.asm.Opcodes.ICONST_1;
import static net.bytebuddy.jar.asm.Opcodes.NEWARRAY;
import static net.bytebuddy.jar.asm.Opcodes.NOP;
import static net.bytebuddy.jar.asm.Opcodes.T_BYTE;
import static net.bytebuddy.jar.asm.Opcodes.V17;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.agent.source.bytecode.Rewritten.Call;
import java.util.concurrent.atomic.AtomicReference;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClassRewriterTest {
  private static final byte[] ALLOCATIONS = Rewritten.classFileOf(Allocations.class);

  private static Call call(String method) throws ReflectiveOperationException {
    Rewritten rewritten = new Rewritten(ALLOCATIONS);
    var unused = rewritten.call("nothing");
    return rewritten.call(method);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "object",
        "objectArray",
        "clonedArray",
        "clonedObject",
        "copiedObjects",
        "copiedRange",
        "reflectedArray",
        "capturingLambda",
        "branchAmongArguments",
        "switchAmongArguments"
      })
  void theHooksSeeANewObjectOnce(String method) throws ReflectiveOperationException {
    Call call = call(method);

    assertThat(call.seen()).singleElement().isSameAs(call.result());
  }

  @Test
  void aLambdaThatCapturesNothingIsNoAllocation() throws ReflectiveOperationException {
    assertThat(call("constantLambda").seen()).isEmpty();
  }

  @Test
  void theHooksSeeArraysOfEveryPrimitiveType() throws ReflectiveOperationException {
    Call call = call("primitiveArrays");

    assertThat(call.seen()).hasSize(9).endsWith((Object[]) call.result());
  }

  @Test
  void theHooksSeeEachRowOfAGrid() throws ReflectiveOperationException {
    Call call = call("grid");
    int[][] grid = (int[][]) call.result();

    assertThat(call.seen()).containsExactly(grid, grid[0], grid[1]);
  }

  @Test
  void theHooksSeeEachRowOfAGridThatReflectionMade() throws ReflectiveOperationException {
    Call call = call("reflectedGrid");
    int[][] grid = (int[][]) call.result();

    assertThat(call.seen()).containsExactly(new int[] {2, 3}, grid, grid[0], grid[1]);
  }

  @Test
  void callsOfThisAndSuperAreNoAllocations() throws ReflectiveOperationException {
    Call call = call("chainedConstructors");

    assertThat(call.seen())
        .containsExactly(((AtomicReference<?>) call.result()).get(), call.result());
  }

  @Test
  void theHooksSeeAConcatenatedString() throws ReflectiveOperationException {
    Handle concatenation =
        new Handle(
            Opcodes.H_INVOKESTATIC,
            "java/lang/invoke/StringConcatFactory",
            "makeConcat",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
                + "Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;",
            false);
    byte[] classFile =
        Rewritten.classFileOf(
            V17,
            code -> {
              code.visitLdcInsn("order ");
              code.visitInsn(ICONST_1);
              code.visitInvokeDynamicInsn(
                  "concat", "(Ljava/lang/String;I)Ljava/lang/String;", concatenation);
            });

    assertThat(new Rewritten(classFile).call("make").seen()).containsExactly("order 1");
  }

  @Test
  void aClassThatAllocatesNothingIsLeftAlone() {
    byte[] classFile = Rewritten.classFileOf(V17, code -> code.visitInsn(ACONST_NULL));

    assertThat(Rewritten.rewriting("").rewrite(null, null, classFile)).isNull();
  }

  @ParameterizedTest
  @CsvSource({"include=dev.linger, true", "include=com.shop, false", "exclude=dev.linger, false"})
  void onlyClassesThatTheOptionsSelectAreRewritten(String options, boolean rewritten) {
    assertThat(Rewritten.rewriting(options).rewrite(null, null, ALLOCATIONS) != null)
        .isEqualTo(rewritten);
  }

  @Test
  void aRetransformationGivesTheSameClassFile() {
    assertThat(Rewritten.rewriting("").rewrite(null, Allocations.class, ALLOCATIONS))
        .isNotNull()
        .isEqualTo(Rewritten.rewriting("").rewrite(null, null, ALLOCATIONS));
  }

  @ParameterizedTest
  @CsvSource({"7993, 1", "7994, 0", "8000, 0", "8001, 1", "32760, 1", "32761, 0", "65535, 0"})
  void aMethodGetsNoHookThatWouldStopItsCompilationOrWidenItsJumps(int length, int hooks)
      throws ReflectiveOperationException {
    byte[] classFile =
        Rewritten.classFileOf(
            V17,
            code -> {
              for (int i = 0; i < length - 4; i++) {
                code.visitInsn(NOP);
              }
              code.visitInsn(ICONST_1);
              code.visitIntInsn(NEWARRAY, T_BYTE);
            });
    AllocationRewriting rewriting = Rewritten.rewriting("");
    var unused = rewriting.rewrite(null, null, classFile);

    assertThat(new Rewritten(classFile).call("make").seen()).hasSize(hooks);
    assertThat(rewriting.skippedMethods()).isEqualTo(1 - hooks);
  }
}
