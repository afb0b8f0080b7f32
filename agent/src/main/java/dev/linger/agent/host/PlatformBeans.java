package dev.linger.agent.host;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.ThreadMXBean;
import com.sun.management.internal.HotSpotDiagnostic;
import com.sun.management.internal.HotSpotThreadImpl;
import com.sun.management.internal.PlatformMBeanProviderImpl;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.RuntimeMXBean;
import java.util.List;
import jdk.internal.misc.Unsafe;

/**
 * The JVM's management beans, taken from where they are made. {@code ManagementFactory} looks each
 * one up through streams, whose type profiles belong to the application.
 */
public final class PlatformBeans {
  private PlatformBeans() {}

  public static List<GarbageCollectorMXBean> collectors() {
    return get("getGarbageCollectorMXBeans");
  }

  static List<MemoryPoolMXBean> pools() {
    return get("getMemoryPoolMXBeans");
  }

  static ClassLoadingMXBean classes() {
    return get("getClassLoadingMXBean");
  }

  static ThreadMXBean threads() {
    loadLibrary();
    return new HotSpotThreadImpl(null);
  }

  public static RuntimeMXBean runtime() {
    return get("getRuntimeMXBean");
  }

  public static boolean isSet(String flag) {
    return valueOf(flag).equals("true");
  }

  static String valueOf(String flag) {
    loadLibrary();
    return new HotSpotDiagnostic().getVMOption(flag).getValue();
  }

  /** Loads the native code of HotSpot's own beans, as their provider does. */
  static void loadLibrary() {
    Unsafe.getUnsafe().ensureClassInitialized(PlatformMBeanProviderImpl.class);
  }

  /** By reflection, because no annotation silences the compiler's warning about this package. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <T> T get(String method) {
    loadLibrary();
    try {
      return (T)
          Class.forName("sun.management.ManagementFactoryHelper").getMethod(method).invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JDK has no " + method, e);
    }
  }
}
