package dev.linger.agent.source.bytecode;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;

/** The ways in which javac's code allocates. */
final class Allocations extends AtomicReference<Object> implements Cloneable {
  private static final long serialVersionUID = 1;
  private static final String[] NAMES = {"a", "b"};
  private static final long[] NUMBERS = {1, 2};
  private static final Allocations PROTOTYPE = new Allocations("prototype");

  private Allocations() {
    this(new Object());
  }

  private Allocations(Object content) {
    super(content);
  }

  /** Initialises the class, so that its constants are not counted with a later call. */
  static Object nothing() {
    return NAMES;
  }

  static Object object() {
    return new Object();
  }

  static Object objectArray() {
    return new String[3];
  }

  static Object clonedArray() {
    return NUMBERS.clone();
  }

  static Object clonedObject() throws CloneNotSupportedException {
    return PROTOTYPE.clone();
  }

  static Object copiedObjects() {
    return Arrays.copyOf(NAMES, 5);
  }

  static Object copiedRange() {
    return Arrays.copyOfRange(NUMBERS, 0, 1);
  }

  static Object reflectedArray() {
    return Array.newInstance(char.class, 4);
  }

  static Object capturingLambda() {
    int length = NAMES.length;
    return (IntSupplier) () -> length;
  }

  static Object constantLambda() {
    return (IntSupplier) () -> 1;
  }

  static Object branchAmongArguments() {
    return new ArrayList<String>(NUMBERS[0] > 0 ? (int) (NUMBERS[1] * 2.5) : NAMES.length);
  }

  static Object switchAmongArguments() {
    return new ArrayList<String>(
        switch (NAMES.length) {
          case 1 -> 10;
          case 2 -> 20;
          default -> 30;
        });
  }

  static Object primitiveArrays() {
    return new Object[] {
      new boolean[1],
      new char[1],
      new float[1],
      new double[1],
      new byte[1],
      new short[1],
      new int[1],
      new long[1]
    };
  }

  static Object grid() {
    return new int[2][3];
  }

  static Object reflectedGrid() {
    return Array.newInstance(int.class, 2, 3);
  }

  static Object chainedConstructors() {
    return new Allocations();
  }
}
