package dev.linger.build;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.INSTANCEOF;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import dev.linger.agent.collections.PrivateMap;
import dev.linger.agent.collections.PrivateMethods;
import dev.linger.agent.collections.PrivateSet;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Keeps the engine's keys and functions out of the JDK's collections and streams, by putting {@code
 * dev.linger.agent.collections} in their place. A call that has no substitute fails the build.
 */
final class Substitutions {
  private static final Map<String, Class<?>> CLASSES =
      Map.of(
          "java/util/HashMap", PrivateMap.class,
          "java/util/LinkedHashMap", PrivateMap.class,
          "java/util/HashSet", PrivateSet.class,
          "java/util/LinkedHashSet", PrivateSet.class);

  /** All of the engine but its libraries, and what runs only when somebody asks. */
  private static final Pattern COVERED =
      Pattern.compile(
          "dev/linger/agent/(?!boot/|collections/|offheap/query/|shaded/(asm|histogram)/"
              + "|shaded/events/jfr/EmissionReader).*");

  private static final Pattern CALLS_BACK =
      Pattern.compile(
          "java/util/stream/(?!Stream.iterator).*|java/util/(?!function/|concurrent/).*"
              + "\\(.*Ljava/util/(function/\\w+|Comparator);.*\\).*");

  /** Which lambdas JDK 25 links to sort numbers depends on the numbers, so no warm-up covers it. */
  private static final String LINKS_LAMBDAS = "java/util/Arrays.sort";

  private Substitutions() {}

  static boolean covers(String className) {
    return COVERED.matcher(className).matches();
  }

  /** Passes a class on, with the private classes in place of the JDK's. */
  static ClassVisitor renaming(ClassVisitor next) {
    Map<String, String> names = new HashMap<>();
    CLASSES.forEach((name, own) -> names.put(name, Type.getInternalName(own)));
    return new ClassRemapper(next, new SimpleRemapper(ASM9, names));
  }

  /** Gives the calls that break the rule and have no substitute. */
  static List<String> apply(ClassNode type) {
    List<String> refused = new ArrayList<>();
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof MethodInsnNode call && !substitute(call)) {
          refused.add(type.name + "." + method.name + " calls " + call.owner + "." + call.name);
        } else if (asksForRenamed(instruction)) {
          refused.add(type.name + "." + method.name + " asks for a renamed class; use its name");
        }
      }
    }
    return refused;
  }

  /** Such code means the application's maps, and would get Linger's. */
  private static boolean asksForRenamed(AbstractInsnNode instruction) {
    Object asked =
        instruction instanceof LdcInsnNode literal
            ? literal.cst
            : instruction.getOpcode() == INSTANCEOF
                ? Type.getObjectType(((TypeInsnNode) instruction).desc)
                : "";
    return CLASSES.values().stream().map(Type::getType).anyMatch(asked::equals);
  }

  private static boolean substitute(MethodInsnNode call) {
    for (Class<?> own : CLASSES.values()) {
      if (call.owner.equals(Type.getInternalName(own)) && call.name.equals("<init>")) {
        return Stream.of(own.getConstructors())
            .anyMatch(constructor -> Type.getConstructorDescriptor(constructor).equals(call.desc));
      }
    }
    Optional<Method> substitute =
        Stream.of(PrivateMethods.class.getDeclaredMethods())
            .filter(method -> standsFor(method, call))
            .findFirst();
    if (substitute.isEmpty()) {
      String called = call.owner + "." + call.name;
      return !called.equals(LINKS_LAMBDAS) && !CALLS_BACK.matcher(called + call.desc).matches();
    }
    call.setOpcode(INVOKESTATIC);
    call.owner = Type.getInternalName(PrivateMethods.class);
    call.desc = Type.getMethodDescriptor(substitute.get());
    call.itf = false;
    return true;
  }

  private static boolean standsFor(Method method, MethodInsnNode call) {
    if (!method.getName().equals(call.name)
        || !Modifier.isPublic(method.getModifiers())
        || !call.owner.matches("java/(util/(?!concurrent/).*|lang/(String|StringBuilder|Iterable))")
        || call.getOpcode() == INVOKESPECIAL) {
      return false;
    }
    if (call.getOpcode() == INVOKESTATIC) {
      return Type.getMethodDescriptor(method).equals(call.desc);
    }
    Class<?> owner = Class.forName(Object.class.getModule(), call.owner.replace('/', '.'));
    Class<?>[] parameters = method.getParameterTypes();
    return parameters[0].isAssignableFrom(owner)
        && Type.getMethodDescriptor(method)
            .equals("(" + Type.getDescriptor(parameters[0]) + call.desc.substring(1));
  }
}
