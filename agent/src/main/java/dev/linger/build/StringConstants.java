package dev.linger.build;

import dev.linger.agent.dump.warmup.OwnClasses;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes a class whose initialiser puts all the agent's string constants on the heap, where they
 * stay. Otherwise the JIT compiler allocates each when it compiles a method that has not used it
 * yet. An application that fills its heap also makes Linger's methods hot, so those allocations
 * would fail, and each would count towards the JVM's GC overhead limit.
 */
final class StringConstants {
  private StringConstants() {}

  static ClassNode interning(Collection<ClassNode> classes) {
    ClassNode type = new ClassNode();
    type.visit(
        Opcodes.V17,
        Opcodes.ACC_FINAL | Opcodes.ACC_SUPER | Opcodes.ACC_SYNTHETIC,
        OwnClasses.INTERNED_STRINGS,
        null,
        "java/lang/Object",
        null);
    MethodNode initialiser = new MethodNode(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
    for (String constant : in(classes)) {
      initialiser.visitLdcInsn(constant);
      initialiser.visitInsn(Opcodes.POP);
    }
    initialiser.visitInsn(Opcodes.RETURN);
    type.methods.add(initialiser);
    return type;
  }

  private static Set<String> in(Collection<ClassNode> classes) {
    Set<String> constants = new TreeSet<>();
    for (ClassNode type : classes) {
      for (MethodNode method : type.methods) {
        for (AbstractInsnNode instruction : method.instructions) {
          if (instruction instanceof LdcInsnNode load && load.cst instanceof String constant) {
            constants.add(constant);
          }
        }
      }
    }
    return constants;
  }
}
