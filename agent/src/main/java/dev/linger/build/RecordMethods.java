package dev.linger.build;

import static org.objectweb.asm.Opcodes.*;

import dev.linger.agent.collections.PrivateMethods;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Writes out a record's {@code equals} and {@code hashCode}. Its {@code toString} is not used. */
final class RecordMethods {
  private static final Type METHODS = Type.getType(PrivateMethods.class);

  private final Type self;
  private final List<Handle> fields;
  private final GeneratorAdapter code;

  private RecordMethods(ClassNode type, MethodNode method, InvokeDynamicInsnNode site) {
    self = Type.getObjectType(type.name);
    fields = Arrays.stream(site.bsmArgs).skip(2).map(Handle.class::cast).toList();
    method.instructions.clear();
    method.localVariables = null;
    code = new GeneratorAdapter(method, method.access, method.name, method.desc);
  }

  static void desugar(ClassNode type) {
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof InvokeDynamicInsnNode site
            && site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods")) {
          switch (site.name) {
            case "equals" -> new RecordMethods(type, method, site).writeEquals();
            case "hashCode" -> new RecordMethods(type, method, site).writeHashCode();
            default -> {}
          }
        }
      }
    }
  }

  private void writeEquals() {
    Label differs = code.newLabel();
    code.loadArg(0);
    code.instanceOf(self);
    code.ifZCmp(IFEQ, differs);
    for (Handle field : fields) {
      Type type = Type.getType(field.getDesc());
      loadOwn(field);
      code.loadArg(0);
      code.checkCast(self);
      code.getField(self, field.getName(), type);
      if (type.getSort() < Type.ARRAY) {
        code.invokeStatic(wrapper(type), new Method("compare", "(" + type + type + ")I"));
        code.ifZCmp(IFNE, differs);
      } else {
        code.invokeStatic(METHODS, Method.getMethod("boolean equals(Object, Object)"));
        code.ifZCmp(IFEQ, differs);
      }
    }
    code.push(true);
    code.returnValue();
    code.mark(differs);
    code.visitFrame(F_NEW, 2, new Object[] {self.getInternalName(), "java/lang/Object"}, 0, null);
    code.push(false);
    code.returnValue();
  }

  private void writeHashCode() {
    code.push(0);
    for (Handle field : fields) {
      Type type = Type.getType(field.getDesc());
      code.push(31);
      code.visitInsn(IMUL);
      loadOwn(field);
      if (type.getSort() < Type.ARRAY) {
        code.invokeStatic(wrapper(type), new Method("hashCode", "(" + type + ")I"));
      } else {
        code.invokeStatic(METHODS, Method.getMethod("int hashCode(Object)"));
      }
      code.visitInsn(IADD);
    }
    code.returnValue();
  }

  private void loadOwn(Handle field) {
    code.loadThis();
    code.getField(self, field.getName(), Type.getType(field.getDesc()));
  }

  private static Type wrapper(Type primitive) {
    String name = primitive.getClassName();
    return Type.getObjectType(
        "java/lang/"
            + switch (name) {
              case "int" -> "Integer";
              case "char" -> "Character";
              default -> Character.toUpperCase(name.charAt(0)) + name.substring(1);
            });
  }
}
