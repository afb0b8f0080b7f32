package dev.linger.events.heap;

/** What paths call their roots. */
public final class RootNames {
  /** Stands for a thread that is not known. */
  public static final String SOME_THREAD = "a thread";

  private RootNames() {}

  public static String thread(String name) {
    return "thread \"" + name + "\"";
  }

  /** Takes the method with its class, or nothing, and the name of one thread or of a group. */
  public static String local(String type, String method, String threads) {
    return "local " + type + (method.isEmpty() ? "" : " in " + method) + " of " + threads;
  }

  public static String jniGlobal(String type) {
    return "a JNI global reference to " + type;
  }
}
