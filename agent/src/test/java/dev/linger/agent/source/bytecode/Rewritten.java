package dev.linger.agent.source.bytecode;

import dev.linger.Options;
import dev.linger.agent.source.ClassFilter;
import dev.linger.hook.HookAllocation;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.jar.asm.commons.ClassRemapper;
import net.bytebuddy.jar.asm.commons.SimpleRemapper;

/** A class that has been rewritten, loaded and verified, and whose hooks report every object. */
final class Rewritten extends ClassLoader {
  private static final HookAllocation.Control HOOKS = hooks();

  private final Class<?> type;

  /** What one call returned, and the objects that the hooks saw, in order. */
  record Call(Object result, List<Object> seen) {}

  Rewritten(byte[] classFile) {
    super(Rewritten.class.getClassLoader());
    byte[] rewritten = rewriting("").rewrite(this, null, classFile);
    byte[] linked = withHooksFromTheClassPath(Objects.requireNonNullElse(rewritten, classFile));
    type = defineClass(null, linked, 0, linked.length);
  }

  static AllocationRewriting rewriting(String options) {
    return new AllocationRewriting(
        new ClassFilter(Options.parse(options)), HOOKS::prepare, null, () -> false);
  }

  static byte[] classFileOf(Class<?> type) {
    try (InputStream in = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
      return Objects.requireNonNull(in).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A class with the method {@code Object make()}, which returns what the code leaves on top. */
  static byte[] classFileOf(int version, Consumer<MethodVisitor> body) {
    ClassWriter writer =
        new ClassWriter(
            version >= Opcodes.V1_6 ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
    writer.visit(version, Opcodes.ACC_PUBLIC, "shop/Made", null, "java/lang/Object", null);
    MethodVisitor code =
        writer.visitMethod(Opcodes.ACC_STATIC, "make", "()Ljava/lang/Object;", null, null);
    body.accept(code);
    code.visitInsn(Opcodes.ARETURN);
    code.visitMaxs(0, 0);
    return writer.toByteArray();
  }

  /** Calls a static method that has no parameters. */
  Call call(String name) throws ReflectiveOperationException {
    Method method = type.getDeclaredMethod(name);
    method.setAccessible(true);
    List<Object> seen = new ArrayList<>();
    Arrays.fill(HOOKS.countdowns(), 0);
    HOOKS.connect(
        (object, nominal, point, stripe) -> {
          seen.add(object);
          return 0;
        });
    HOOKS.sample(true);
    try {
      return new Call(method.invoke(null), seen);
    } finally {
      HOOKS.sample(false);
      HOOKS.connect(null);
    }
  }

  /** Only an agent can define the hooks under their name in {@code java.lang}. */
  private static byte[] withHooksFromTheClassPath(byte[] classFile) {
    ClassWriter writer = new ClassWriter(0);
    SimpleRemapper names =
        new SimpleRemapper(
            Opcodes.ASM9,
            "java/lang/LingerHookAllocation",
            Type.getInternalName(HookAllocation.class));
    new ClassReader(classFile).accept(new ClassRemapper(writer, names), 0);
    return writer.toByteArray();
  }

  private static HookAllocation.Control hooks() {
    try {
      Constructor<HookAllocation.Control> constructor =
          HookAllocation.Control.class.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot reach the hooks", e);
    }
  }
}
