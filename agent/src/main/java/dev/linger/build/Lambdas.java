package dev.linger.build;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Turns each lambda and method reference into an ordinary class, in the nest of its maker. */
final class Lambdas {
  private static final String FACTORY = "of";
  private static final Type OBJECT = Type.getType(Object.class);

  private final ClassNode lambda = new ClassNode();
  private final InvokeDynamicInsnNode site;
  private final Type self;
  private final Type[] captured;
  private final Method constructor;

  private Lambdas(String name, InvokeDynamicInsnNode site, ClassNode nest) {
    this.site = site;
    self = Type.getObjectType(name);
    captured = Type.getArgumentTypes(site.desc);
    constructor = new Method("<init>", Type.VOID_TYPE, captured);
    String[] interfaces = {Type.getReturnType(site.desc).getInternalName()};
    lambda.visit(
        nest.version, ACC_FINAL | ACC_SYNTHETIC, name, null, OBJECT.getInternalName(), interfaces);
    lambda.visitNestHost(nest.name);
    nest.visitNestMember(name);
    addConstructor();
    addFactory();
    addInterfaceMethod();
  }

  /** Gives the new classes. */
  static List<ClassNode> desugar(ClassNode type, ClassNode nest) {
    List<ClassNode> made = new ArrayList<>();
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof InvokeDynamicInsnNode site
            && site.bsm.getName().equals("metafactory")) {
          String name = type.name + "$Lambda" + made.size();
          made.add(new Lambdas(name, site, nest).lambda);
          method.instructions.set(site, new MethodInsnNode(INVOKESTATIC, name, FACTORY, site.desc));
        }
      }
    }
    return made;
  }

  private GeneratorAdapter method(int access, Method method) {
    return new GeneratorAdapter(access, method, null, null, lambda);
  }

  private void addConstructor() {
    GeneratorAdapter code = method(ACC_PRIVATE, constructor);
    code.loadThis();
    code.invokeConstructor(OBJECT, Method.getMethod("void <init>()"));
    for (int i = 0; i < captured.length; i++) {
      lambda.visitField(ACC_FINAL, "captured" + i, captured[i].getDescriptor(), null, null);
      code.loadThis();
      code.loadArg(i);
      code.putField(self, "captured" + i, captured[i]);
    }
    code.returnValue();
    code.endMethod();
  }

  /** One that captures nothing is made once, but by no initialiser, whose failure would last. */
  private void addFactory() {
    GeneratorAdapter code = method(ACC_STATIC, new Method(FACTORY, site.desc));
    if (captured.length == 0) {
      lambda.visitField(ACC_STATIC, "only", self.getDescriptor(), null, null);
      Label absent = code.newLabel();
      code.getStatic(self, "only", self);
      code.dup();
      code.ifNull(absent);
      code.returnValue();
      code.mark(absent);
      code.visitFrame(F_NEW, 0, new Object[0], 1, new Object[] {lambda.name});
    }
    code.newInstance(self);
    code.dup();
    code.loadArgs();
    code.invokeConstructor(self, constructor);
    if (captured.length == 0) {
      code.dup();
      code.putStatic(self, "only", self);
    }
    code.returnValue();
    code.endMethod();
  }

  private void addInterfaceMethod() {
    Type erased = (Type) site.bsmArgs[0];
    Handle target = (Handle) site.bsmArgs[1];
    Type[] declared = ((Type) site.bsmArgs[2]).getArgumentTypes();
    Type owner = Type.getObjectType(target.getOwner());
    boolean constructs = target.getTag() == H_NEWINVOKESPECIAL;
    boolean hasReceiver = !constructs && target.getTag() != H_INVOKESTATIC;
    List<Type> wanted =
        Stream.concat(
                Stream.of(owner).filter(unused -> hasReceiver),
                Stream.of(Type.getArgumentTypes(target.getDesc())))
            .toList();

    GeneratorAdapter code = method(ACC_PUBLIC, new Method(site.name, erased.getDescriptor()));
    if (constructs) {
      code.newInstance(owner);
      code.dup();
    }
    for (int i = 0; i < captured.length; i++) {
      code.loadThis();
      code.getField(self, "captured" + i, captured[i]);
    }
    for (int i = 0; i < declared.length; i++) {
      code.loadArg(i);
      convert(code, erased.getArgumentTypes()[i], declared[i]);
      convert(code, declared[i], wanted.get(captured.length + i));
    }
    int virtual = target.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
    code.visitMethodInsn(
        constructs ? INVOKESPECIAL : hasReceiver ? virtual : INVOKESTATIC,
        target.getOwner(),
        target.getName(),
        target.getDesc(),
        target.isInterface());
    if (!erased.getReturnType().equals(Type.VOID_TYPE)) {
      convert(
          code, constructs ? owner : Type.getReturnType(target.getDesc()), erased.getReturnType());
    }
    code.returnValue();
    code.endMethod();
  }

  private static void convert(GeneratorAdapter code, Type from, Type to) {
    if (isPrimitive(from) && isPrimitive(to)) {
      code.cast(from, to);
    } else if (isPrimitive(from)) {
      code.valueOf(from);
    } else if (isPrimitive(to)) {
      code.unbox(to);
    } else if (!from.equals(to)) {
      code.checkCast(to);
    }
  }

  private static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }
}
