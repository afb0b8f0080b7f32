package dev.linger.agent.chains.objects;

import java.util.function.ToLongFunction;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Tells where an object is at this moment, by storing a reference and reading it back as a number.
 * The number only ever picks a bit in the search's own table, and is never dereferenced.
 */
public final class Addresses {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final boolean COMPRESSED = UNSAFE.arrayIndexScale(Object[].class) == Integer.BYTES;
  private static final int PAIRS = 16;

  /** What a reference holds beside the address. */
  private enum Encoding {
    PLAIN,
    /** ZGC with one generation: the highest bit that is set is a colour. */
    HIGH_COLOUR,
    /** ZGC with generations: sixteen low bits are colours. */
    LOW_COLOURS,
    /** The same on x86, where the address begins after whichever of bits 12 to 15 is set. */
    SHIFTING_COLOURS
  }

  private final Encoding encoding;
  private final int shift;
  private final long offset = Sizes.baseOf(Object[].class);
  private @Nullable Object[] slot = new Object[1];

  /** The same array. The JIT inlines the read only if it cannot tell that it is of a reference. */
  private Object untypedSlot = slot;

  private Addresses(Encoding encoding, int shift) {
    this.encoding = encoding;
    this.shift = shift;
  }

  /**
   * Finds the scale under which objects that are made one after the other lie one size apart. Null
   * if there is none.
   */
  public static @Nullable Addresses calibrate(ToLongFunction<Object> sizes, boolean coloured) {
    Encoding encoding = coloured ? colouredEncoding() : Encoding.PLAIN;
    long size = sizes.applyAsLong(new long[5]);
    for (int shift = 0; shift <= 8; shift++) {
      Addresses candidate = new Addresses(encoding, shift);
      int adjacent = 0;
      for (int i = 0; i < PAIRS; i++) {
        long[] first = new long[5];
        long[] second = new long[5];
        adjacent += candidate.of(second) - candidate.of(first) == size ? 1 : 0;
      }
      if (adjacent > PAIRS / 2) {
        candidate.forget();
        return candidate;
      }
    }
    return null;
  }

  /**
   * Only with generations does a stored null have colours, and they show which bit is the shift.
   */
  private static Encoding colouredEncoding() {
    long colours = new Addresses(Encoding.PLAIN, 0).of(null);
    if (colours == 0) {
      return Encoding.HIGH_COLOUR;
    }
    return Long.bitCount(colours >>> 12) == 1 ? Encoding.SHIFTING_COLOURS : Encoding.LOW_COLOURS;
  }

  long of(@Nullable Object object) {
    slot[0] = object;
    if (COMPRESSED) {
      return Integer.toUnsignedLong(UNSAFE.getIntVolatile(untypedSlot, offset)) << shift;
    }
    long bits = UNSAFE.getLongVolatile(untypedSlot, offset);
    if (encoding == Encoding.PLAIN) {
      return bits;
    }
    if (encoding == Encoding.HIGH_COLOUR) {
      return bits ^ Long.highestOneBit(bits);
    }
    return bits >>> (encoding == Encoding.LOW_COLOURS ? 16 : shiftOf(bits));
  }

  private static int shiftOf(long bits) {
    return 13 + Long.numberOfTrailingZeros(bits >>> 12);
  }

  /** Lets go of the last object, and allocates nothing. */
  public void forget() {
    slot[0] = null;
  }

  /** Takes a new array, which is young, and so the cheapest to store into. */
  public void renew() {
    slot = new Object[1];
    untypedSlot = slot;
  }
}
