package dev.linger.it.accuracy;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** Each way to allocate, in a method of its own. */
final class Ways {
  static final Map<String, Callable<Object>> ALL = new LinkedHashMap<>();

  private static final Object[] NO_ARGUMENTS = {};
  private static final String[] NAMES = new String[30];
  private static final byte[] BYTES = new byte[200];
  private static final Payload PROTOTYPE = new Payload();
  private static final Constructor<?> CONSTRUCTOR = Payload.class.getConstructors()[0];
  private static final MethodHandle HANDLE;

  /** Not constants, so that javac leaves the work to run time. */
  private static String text = "x".repeat(50);

  private static long number = 7;

  static {
    try {
      HANDLE = MethodHandles.lookup().unreflectConstructor(CONSTRUCTOR);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
    ALL.put("newObject", Ways::newObject);
    ALL.put("primitiveArray", Ways::primitiveArray);
    ALL.put("objectArray", Ways::objectArray);
    ALL.put("multiArray", Ways::multiArray);
    ALL.put("cloneObject", Ways::cloneObject);
    ALL.put("cloneArray", Ways::cloneArray);
    ALL.put("copyObjects", Ways::copyObjects);
    ALL.put("copyRange", Ways::copyRange);
    ALL.put("copyBytes", Ways::copyBytes);
    ALL.put("reflectArray", Ways::reflectArray);
    ALL.put("reflectObject", Ways::reflectObject);
    ALL.put("methodHandle", Ways::methodHandle);
    ALL.put("concatenation", Ways::concatenation);
    ALL.put("capturingLambda", Ways::capturingLambda);
  }

  private Ways() {}

  public static final class Payload implements Cloneable {
    long a, b, c, d, e;

    public Payload() {}

    @Override
    public Object clone() throws CloneNotSupportedException {
      return super.clone();
    }
  }

  static Object newObject() {
    return new Payload();
  }

  static Object primitiveArray() {
    return new int[30];
  }

  static Object objectArray() {
    return new String[30];
  }

  static Object multiArray() {
    return new long[3][8];
  }

  static Object cloneObject() throws CloneNotSupportedException {
    return PROTOTYPE.clone();
  }

  static Object cloneArray() {
    return BYTES.clone();
  }

  static Object copyObjects() {
    return Arrays.copyOf(NAMES, 40);
  }

  static Object copyRange() {
    return Arrays.copyOfRange(NAMES, 2, 28);
  }

  static Object copyBytes() {
    return Arrays.copyOf(BYTES, 150);
  }

  static Object reflectArray() {
    return Array.newInstance(String.class, 30);
  }

  static Object reflectObject() throws ReflectiveOperationException {
    return CONSTRUCTOR.newInstance(NO_ARGUMENTS);
  }

  static Object methodHandle() {
    try {
      return (Payload) HANDLE.invokeExact();
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  static Object concatenation() {
    return text + "/" + text;
  }

  static Object capturingLambda() {
    long a = number;
    long b = 2 * a;
    long c = 3 * a;
    long d = 4 * a;
    long e = 5 * a;
    long f = 6 * a;
    return (Supplier<Long>) () -> a + b + c + d + e + f;
  }
}
