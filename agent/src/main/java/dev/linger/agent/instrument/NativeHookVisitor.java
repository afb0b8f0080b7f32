package dev.linger.agent.instrument;

import dev.linger.hook.HookNative;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Adds {@link NativeHooks} to one class, and checks that each found its place. Another release of
 * the JDK or of Netty may have moved the code that frees, and all its memory would look leaked.
 */
final class NativeHookVisitor extends ClassVisitor {
  private final NativeHooks.Target target;
  private final String name;
  private final Map<String, String> fields = new HashMap<>();
  private final Set<String> applied = new HashSet<>();

  NativeHookVisitor(ClassVisitor next, NativeHooks.Target target, String name) {
    super(Opcodes.ASM9, next);
    this.target = target;
    this.name = name;
  }

  @Override
  public FieldVisitor visitField(
      int access, String field, String descriptor, String signature, Object value) {
    if ((access & Opcodes.ACC_STATIC) == 0) {
      fields.put(field, descriptor);
    }
    return super.visitField(access, field, descriptor, signature, value);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String method, String descriptor, String signature, String[] exceptions) {
    MethodVisitor next = super.visitMethod(access, method, descriptor, signature, exceptions);
    if (target == NativeHooks.Target.DEFINER) {
      return method.equals("defineClass") ? new DefinitionHook(next, access, descriptor) : next;
    }
    // A method that gets no visitor is copied unread, and these two classes have hundreds.
    boolean mayHaveHooks =
        target == NativeHooks.Target.UNSAFE
            ? method.contains("Memory")
            : target != NativeHooks.Target.THREAD
                || method.startsWith("start")
                || method.equals("exit");
    return mayHaveHooks
        ? new NativeHooks(next, target, name, access, method, descriptor, fields, applied)
        : next;
  }

  @Override
  public void visitEnd() {
    int missing = missing();
    if (missing != 0) {
      HookNative.turnOff(missing);
    }
    super.visitEnd();
  }

  /** The bit of {@link HookNative#turnedOff} for what this class cannot track, or 0. */
  int missing() {
    return switch (target) {
      case UNSAFE -> need(HookNative.BLOCKS, "allocated", "freeing", "reallocated");
      case NETTY_MALLOC -> applied.contains("allocated") ? need(HookNative.BLOCKS, "freeing") : 0;
      case DEFLATER, INFLATER -> need(HookNative.ZLIB, "zlibOpened", "freeing");
      case UNMAPPER -> need(HookNative.MAPPINGS, "mapped", "unmapping");
      case THREAD -> need(HookNative.THREADS, "threadStarting", "threadExiting");
      case NETTY_BUFFER -> need(HookNative.BUFFERS, "bufferTaken", NativeHooks.DEALLOCATE);
      // These only say what a block is for, or have nothing to free.
      case DIRECT_BUFFER, ARENA, FILE_CHANNEL, NETTY_POOL, DEFINER -> 0;
    };
  }

  private int need(int bit, String... hooks) {
    for (String hook : hooks) {
      if (!applied.contains(hook)) {
        return bit;
      }
    }
    return 0;
  }
}
