package dev.linger.events.heap.walk;

import dev.linger.events.heap.Heap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A long array of references that is scanned in slices. They are taken a golden section apart, so
 * those done at any moment are spread evenly over it, and stand for those that are left.
 */
public final class WideArray {
  static final int SLICE = 64;

  private static final int FEWEST_SAMPLED = 4;
  private static final int MOST_COPIES = 16;
  private static final double GOLDEN_SECTION = 0.6180339887498949;

  public final int shape;

  /** It has a hold on this one of the {@link InstanceSizes}. */
  final int instance;

  /** Weak, since it may wait for seconds, and the application may need the memory sooner. */
  private Supplier<@Nullable Object> elements;

  /** Reads the field in which a copy may take the array's place. Null if it is in none. */
  private final @Nullable Supplier<@Nullable Object> field;

  private final Heap heap;
  private int copies;
  private int slices;
  private int stride;
  private int done;
  private Sample sample = new Sample();
  private Sample next = new Sample();
  private int sampled;

  /** What some slices led to. */
  private static final class Sample {
    int slices;
    long bytes;
    long objects;

    void add(long moreBytes, long moreObjects) {
      slices++;
      bytes += moreBytes;
      objects += moreObjects;
    }
  }

  WideArray(
      Heap heap,
      Object elements,
      int shape,
      int instance,
      @Nullable Supplier<@Nullable Object> field) {
    this.heap = heap;
    this.shape = shape;
    this.instance = instance;
    this.field = field;
    begin(elements);
  }

  private void begin(Object array) {
    elements = heap.weakly(array);
    done = 0;
    slices = Math.max(0, heap.length(array) - 1) / SLICE + 1;
    int step = Math.max(1, (int) (slices * GOLDEN_SECTION));
    while (!areCoprime(step, slices)) {
      step++;
    }
    stride = step;
  }

  private static boolean areCoprime(int one, int other) {
    return other == 0 ? one == 1 : areCoprime(other, one % other);
  }

  public boolean isDone() {
    return done == slices;
  }

  void scanNextSlice(Scanner scanner) {
    Object array = elements.get();
    if (array == null) {
      done = slices;
      followCopy(scanner);
    } else {
      scanner.scanSlice(this, array, (int) ((long) done++ * stride % slices) * SLICE);
      Object copy = isDone() && field != null ? field.get() : null;
      if (copy != null && scanner.isDoubled(array, copy)) {
        begin(copy);
      }
    }
  }

  /**
   * The elements of an array that has been collected may live on in a copy, as in a list that grew.
   */
  private void followCopy(Scanner scanner) {
    if (field == null || ++copies > MOST_COPIES) {
      scanner.lose(shape);
      return;
    }
    Object copy = field.get();
    if (copy != null && scanner.isReferenceArray(copy)) {
      begin(copy);
    }
  }

  /**
   * Takes note of what the latest slice led to, as a sample of the rest. Only the later half or so
   * of the slices count, because the first ones also meet what all elements share.
   */
  void sample(long bytes, long objects) {
    if (Integer.bitCount(sampled++) == 1) {
      sample = sampled == 2 ? new Sample() : next;
      next = new Sample();
    }
    sample.add(bytes, objects);
    next.add(bytes, objects);
  }

  public boolean isSampled() {
    return sampled >= FEWEST_SAMPLED;
  }

  public double bytesLeft() {
    return (double) sample.bytes / sample.slices * (slices - done);
  }

  public double objectsLeft() {
    return (double) sample.objects / sample.slices * (slices - done);
  }
}
