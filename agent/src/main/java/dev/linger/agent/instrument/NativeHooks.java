package dev.linger.agent.instrument;

import dev.linger.hook.HookNativeSink;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Adds the hooks of native memory to one method of the JDK or of Netty. Netty's classes are known
 * by the ends of their names, which shading keeps.
 */
final class NativeHooks extends MethodVisitor {
  /** Stands for the hook where a pooled buffer is released, and does not only move. */
  static final String DEALLOCATE = "deallocate";

  static final String HOOK = "java/lang/LingerHookNative";
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String UNSAFE = "jdk/internal/misc/Unsafe";

  /** A local variable above any that {@code Unsafe.reallocateMemory} uses. */
  private static final int RESERVATION = 16;

  /** A class that has hook points. A name that starts with a slash is the end of one. */
  @SuppressWarnings("ImmutableEnumChecker")
  enum Target {
    UNSAFE(NativeHooks.UNSAFE),
    DIRECT_BUFFER("java/nio/DirectByteBuffer"),
    ARENA("jdk/internal/foreign/NativeMemorySegmentImpl", "jdk/internal/foreign/SegmentFactories"),
    DEFLATER("java/util/zip/Deflater$DeflaterZStreamRef"),
    INFLATER("java/util/zip/Inflater$InflaterZStreamRef"),
    UNMAPPER("sun/nio/ch/FileChannelImpl$Unmapper"),
    FILE_CHANNEL("sun/nio/ch/FileChannelImpl"),
    THREAD("java/lang/Thread"),
    NETTY_BUFFER("/buffer/PooledByteBuf", "/buffer/AdaptivePoolingAllocator$AdaptiveByteBuf"),
    NETTY_POOL(
        "/buffer/PoolArena$DirectArena", "/buffer/AdaptiveByteBufAllocator$DirectChunkAllocator"),
    NETTY_MALLOC("/util/internal/CleanerJava24Linker"),
    /**
     * One that calls the JVM to define classes. See {@link DefinitionHook}. {@code JavaLangAccess}
     * is one of {@code System}'s anonymous classes, and which one depends on the release.
     */
    DEFINER("java/lang/ClassLoader", "java/lang/System$1", "java/lang/System$2");

    final List<String> names;

    Target(String... names) {
      this.names = List.of(names);
    }
  }

  private final Target target;
  private final String owner;
  private final String method;
  private final String descriptor;
  private final boolean isStatic;
  private final Map<String, String> fields;
  private final Set<String> applied;

  /**
   * Makes a visitor. {@code fields} gives the descriptors of the class's instance fields, and the
   * name of each hook that it adds goes into {@code applied}.
   */
  NativeHooks(
      MethodVisitor next,
      Target target,
      String owner,
      int access,
      String method,
      String descriptor,
      Map<String, String> fields,
      Set<String> applied) {
    super(Opcodes.ASM9, next);
    this.target = target;
    this.owner = owner;
    this.method = method;
    this.descriptor = descriptor;
    this.isStatic = (access & Opcodes.ACC_STATIC) != 0;
    this.fields = fields;
    this.applied = applied;
  }

  /** What a class is a target for. Definitions are hooked even if native memory is not tracked. */
  static @Nullable Target targetOf(String name, boolean trackNative) {
    Target target = targetOf(name);
    return trackNative || target == Target.DEFINER ? target : null;
  }

  static @Nullable Target targetOf(String name) {
    for (Target target : Target.values()) {
      for (int i = 0; i < target.names.size(); i++) {
        String known = target.names.get(i);
        if (known.startsWith("/") ? name.endsWith(known) : name.equals(known)) {
          return target;
        }
      }
    }
    return null;
  }

  private void call(String hook, String parameters) {
    applied.add(hook);
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, HOOK, hook, "(" + parameters + ")V", false);
  }

  private void loadField(String name) {
    mv.visitVarInsn(Opcodes.ALOAD, 0);
    mv.visitFieldInsn(Opcodes.GETFIELD, owner, name, fields.get(name));
  }

  private boolean hasLong(String field) {
    return !isStatic && "J".equals(fields.get(field));
  }

  @Override
  public void visitCode() {
    super.visitCode();
    if ((target == Target.DEFLATER || target == Target.INFLATER)
        && method.equals("run")
        && hasLong("address")) {
      loadField("address");
      call("freeing", "J");
    } else if (target == Target.UNMAPPER
        && method.equals("unmap")
        && hasLong("address")
        && hasLong("size")) {
      loadField("address");
      loadField("size");
      call("unmapping", "JJ");
    } else if (target == Target.THREAD && method.equals("exit") && !isStatic) {
      mv.visitVarInsn(Opcodes.ALOAD, 0);
      call("threadExiting", "Ljava/lang/Thread;");
    } else if (target == Target.NETTY_POOL
        && (method.equals("newChunk")
            || method.equals("newUnpooledChunk")
            || method.equals("allocate"))) {
      call("poolGrowing", "");
    } else if (target == Target.NETTY_MALLOC
        && isStatic
        && method.equals("free")
        && descriptor.equals("(J)V")) {
      mv.visitVarInsn(Opcodes.LLOAD, 0);
      call("freeing", "J");
    } else if (movesBuffer() || (isBufferMethod() && method.equals(DEALLOCATE))) {
      applied.add(method);
      loadBuffer();
      call("bufferReturning", OBJECT + OBJECT + "I");
    }
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      beforeReturn();
    }
    super.visitInsn(opcode);
  }

  private void beforeReturn() {
    boolean constructor = method.equals("<init>");
    if ((target == Target.DEFLATER || target == Target.INFLATER)
        && constructor
        && descriptor.endsWith("flater;J)V")) {
      mv.visitVarInsn(Opcodes.LLOAD, 2);
      mv.visitVarInsn(Opcodes.ALOAD, 1);
      mv.visitIntInsn(
          Opcodes.BIPUSH,
          target == Target.DEFLATER ? HookNativeSink.DEFLATER : HookNativeSink.INFLATER);
      call("zlibOpened", "J" + OBJECT + "I");
    } else if (target == Target.UNMAPPER && constructor && hasLong("address") && hasLong("size")) {
      loadField("address");
      loadField("size");
      call("mapped", "JJ");
    } else if (target == Target.NETTY_MALLOC
        && isStatic
        && method.equals("malloc")
        && descriptor.equals("(I)J")) {
      mv.visitInsn(Opcodes.DUP2);
      mv.visitVarInsn(Opcodes.ILOAD, 0);
      mv.visitInsn(Opcodes.I2L);
      call("allocated", "JJ");
    } else if (movesBuffer()) {
      loadBuffer();
      loadField("length");
      mv.visitVarInsn(Opcodes.ALOAD, 0);
      mv.visitMethodInsn(Opcodes.INVOKEVIRTUAL, owner, "isDirect", "()Z", false);
      call("bufferTaken", OBJECT + OBJECT + "IIZ");
    }
  }

  private boolean isBufferMethod() {
    return target == Target.NETTY_BUFFER
        && !isStatic
        && fields.containsKey("chunk")
        && "I".equals(fields.get("length"));
  }

  /** Whether this method gives a pooled buffer its memory, or other memory than it had. */
  private boolean movesBuffer() {
    return isBufferMethod()
        && (method.equals(owner.endsWith("/PooledByteBuf") ? "init0" : "init")
            || (method.equals("capacity") && descriptor.startsWith("(I)")));
  }

  private void loadBuffer() {
    mv.visitVarInsn(Opcodes.ALOAD, 0);
    loadField("chunk");
    if ("I".equals(fields.get("offset"))) {
      loadField("offset");
    } else if ("I".equals(fields.get("startIndex"))) {
      loadField("startIndex");
    } else {
      mv.visitInsn(Opcodes.ICONST_0);
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String callee, String name, String signature, boolean isInterface) {
    String call = name + signature;
    if (target == Target.UNSAFE && call.equals("freeMemory0(J)V")) {
      mv.visitInsn(Opcodes.DUP2);
      call("freeing", "J");
    } else if (target == Target.THREAD && call.equals("start0()V")) {
      mv.visitInsn(Opcodes.DUP);
      call("threadStarting", "Ljava/lang/Thread;");
    } else if (reallocates(call)) {
      mv.visitVarInsn(Opcodes.LLOAD, 1);
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, HOOK, "reallocating", "(J)" + OBJECT, false);
      mv.visitVarInsn(Opcodes.ASTORE, RESERVATION);
    }
    super.visitMethodInsn(opcode, callee, name, signature, isInterface);
    afterCall(name, call);
  }

  private boolean reallocates(String call) {
    return target == Target.UNSAFE
        && descriptor.equals("(JJ)J")
        && call.equals("reallocateMemory0(JJ)J");
  }

  private void afterCall(String name, String call) {
    if (target == Target.UNSAFE && call.equals("allocateMemory0(J)J")) {
      // Both callers keep the size, already rounded up, in their last parameter.
      mv.visitInsn(Opcodes.DUP2);
      mv.visitVarInsn(Opcodes.LLOAD, descriptor.equals("(JJ)J") ? 3 : 1);
      call("allocated", "JJ");
    } else if (reallocates(call)) {
      mv.visitInsn(Opcodes.DUP2);
      mv.visitVarInsn(Opcodes.LLOAD, 3);
      mv.visitVarInsn(Opcodes.ALOAD, RESERVATION);
      call("reallocated", "JJ" + OBJECT);
    } else if (target == Target.DIRECT_BUFFER && call.equals("allocateMemory(J)J") && !isStatic) {
      describe(0, HookNativeSink.DIRECT_BUFFER);
    } else if (target == Target.ARENA
        && (call.equals("allocateMemory(J)J") || call.equals("allocateMemoryWrapper(J)J"))) {
      describe(sessionParameter(), HookNativeSink.ARENA);
    } else if (target == Target.FILE_CHANNEL && name.startsWith("newMappedByteBuffer")) {
      mv.visitInsn(Opcodes.DUP);
      call("mappedInto", OBJECT);
    }
  }

  private void describe(int ownerVariable, int kind) {
    mv.visitInsn(Opcodes.DUP2);
    if (ownerVariable < 0) {
      mv.visitInsn(Opcodes.ACONST_NULL);
    } else {
      mv.visitVarInsn(Opcodes.ALOAD, ownerVariable);
    }
    mv.visitIntInsn(Opcodes.BIPUSH, kind);
    call("described", "J" + OBJECT + "I");
  }

  private int sessionParameter() {
    int variable = isStatic ? 0 : 1;
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      if (parameter.getDescriptor().endsWith("SessionImpl;")
          || parameter.getDescriptor().endsWith("ScopeImpl;")) {
        return variable;
      }
      variable += parameter.getSize();
    }
    return -1;
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    boolean reserves = target == Target.UNSAFE && method.equals("reallocateMemory");
    super.visitMaxs(stack + 5, reserves ? Math.max(locals, RESERVATION + 1) : locals);
  }
}
