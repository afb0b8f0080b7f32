package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Stands in for a bug in the agent. As a second agent, it makes every method of the engine's class
 * that its argument names throw, and then carries on allocating.
 */
public final class Sabotage {
  private static final String FAILURE = "java/lang/ArithmeticException";
  private static Instrumentation instrumentation;

  private Sabotage() {}

  public static void premain(String arguments, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] arguments) throws Exception {
    LeakProfiler.start();
    Witness.testify();
    LeakProfiler.dump(Path.of("before.jfr"));
    Class<?> victim =
        Stream.of(instrumentation.getAllLoadedClasses())
            .filter(type -> type.getName().equals(arguments[0]))
            .findFirst()
            .orElseThrow();
    instrumentation.redefineClasses(new ClassDefinition(victim, broken(victim)));
    for (int round = 0; round < 100 && LeakProfiler.isRunning(); round++) {
      Witness.testify();
      System.gc();
      Thread.sleep(200);
    }
    Witness.testify();
    System.out.println("running=" + LeakProfiler.isRunning());
    System.exit(Obedient.STATUS);
  }

  private static byte[] broken(Class<?> type) throws IOException {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    ClassVisitor breaker =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor code = super.visitMethod(access, name, descriptor, signature, thrown);
            code.visitTypeInsn(Opcodes.NEW, FAILURE);
            code.visitInsn(Opcodes.DUP);
            code.visitMethodInsn(Opcodes.INVOKESPECIAL, FAILURE, "<init>", "()V", false);
            code.visitInsn(Opcodes.ATHROW);
            code.visitMaxs(0, 0);
            return null;
          }
        };
    new ClassReader(Sandbox.bytesOf(type)).accept(breaker, 0);
    return writer.toByteArray();
  }
}
