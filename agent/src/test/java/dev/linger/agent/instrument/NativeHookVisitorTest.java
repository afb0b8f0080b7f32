package dev.linger.agent.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.hook.HookNative;
import java.io.IOException;
import java.util.Objects;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeHookVisitorTest {
  /** What is missing from one of the JDK's classes, had a release removed one of its methods. */
  private static int missing(String name, String removed) throws IOException {
    NativeHookVisitor hooks =
        new NativeHookVisitor(
            new ClassWriter(0), Objects.requireNonNull(NativeHooks.targetOf(name)), name);
    ClassVisitor release =
        new ClassVisitor(Opcodes.ASM9, hooks) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String method, String descriptor, String signature, String[] exceptions) {
            return method.equals(removed)
                ? null
                : super.visitMethod(access, method, descriptor, signature, exceptions);
          }

          /** Passing this on would turn the category off for the whole JVM. */
          @Override
          public void visitEnd() {}
        };
    new ClassReader(name).accept(release, 0);
    return hooks.missing();
  }

  @ParameterizedTest
  @CsvSource({
    "jdk/internal/misc/Unsafe, freeMemory, " + HookNative.BLOCKS,
    "java/util/zip/Deflater$DeflaterZStreamRef, run, " + HookNative.ZLIB,
    "java/util/zip/Inflater$InflaterZStreamRef, run, " + HookNative.ZLIB,
    "sun/nio/ch/FileChannelImpl$Unmapper, unmap, " + HookNative.MAPPINGS,
    "java/lang/Thread, exit, " + HookNative.THREADS
  })
  void aReleaseThatHasMovedIsNoticed(String name, String method, int category) throws IOException {
    assertThat(missing(name, "")).isZero();
    assertThat(missing(name, method)).isEqualTo(category);
  }
}
