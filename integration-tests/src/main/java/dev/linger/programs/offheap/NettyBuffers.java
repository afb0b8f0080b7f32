package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/**
 * Two handlers share a Netty pool. The busier one releases its buffers, and is as likely to make
 * the pool grow; the other forgets to. The system property {@code allocator} names the allocator's
 * class, so that one program serves every version of Netty, shaded or not. With {@code keep}, the
 * forgotten buffers stay reachable.
 */
public final class NettyBuffers {
  private static final boolean KEEP = Boolean.getBoolean("keep");
  private static final List<Object> REJECTED = new ArrayList<>();

  private final Object allocator;
  private final Method directBuffer;
  private final Method release;

  private NettyBuffers(Class<?> type) throws ReflectiveOperationException {
    allocator = type.getConstructor().newInstance();
    directBuffer = type.getMethod("directBuffer", int.class);
    release = directBuffer.getReturnType().getMethod("release");
  }

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    NettyBuffers server =
        new NettyBuffers(
            Class.forName(
                System.getProperty("allocator", "io.netty.buffer.PooledByteBufAllocator")));
    workload.run(
        step -> {
          for (int i = 0; i < 6; i++) {
            server.relay();
            server.relay();
            server.reject(workload.leaks());
          }
        });
  }

  private void relay() throws ReflectiveOperationException {
    release.invoke(directBuffer.invoke(allocator, 8_192));
  }

  private void reject(boolean leaks) throws ReflectiveOperationException {
    Object message = directBuffer.invoke(allocator, 8_192);
    if (!leaks) {
      release.invoke(message);
    } else if (KEEP) {
      REJECTED.add(message);
    }
  }
}
