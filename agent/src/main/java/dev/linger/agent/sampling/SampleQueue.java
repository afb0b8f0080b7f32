package dev.linger.agent.sampling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A bounded priority queue of samples. A sample's priority is its weight, so neither old nor new
 * ones are favoured, and eviction preserves weight (VarOpt sampling).
 *
 * <p>Each sample is in a binary heap with the lightest on top, and in a list in arrival order. To
 * shrink, the queue takes samples off the heap until it has the threshold at which the expected
 * number fits. Those still on the heap stay as they are. A lighter one stays with probability
 * weight / threshold and then weighs the threshold, so every subset keeps its expected weight. The
 * light ones compete with their neighbours in the list (pivotal sampling), which keeps the total
 * exact and that of each stretch of time nearly so. That takes many competitors, so evictions are
 * batched.
 *
 * <p>Unlike in {@code java.util.PriorityQueue}, each sample knows its position, so it can be
 * removed or reweighed in logarithmic time. Application threads use this class, so it takes no
 * lock, and adding and evicting load no class.
 */
public final class SampleQueue<S extends QueueEntry> implements Iterable<S> {
  private final SplittableRandom random;
  private int capacity;
  private QueueEntry[] heap = new QueueEntry[8];
  private int size;
  private @Nullable QueueEntry oldest;
  private @Nullable QueueEntry newest;

  public SampleQueue(int capacity, long seed) {
    this.capacity = capacity;
    this.random = new SplittableRandom(seed);
  }

  /** Adds a sample that is in no queue. It holds up to twice its capacity until {@link #trim}. */
  public void add(S sample) {
    if (sample.queue != null) {
      throw new IllegalArgumentException("the sample is already in a queue");
    }
    if (size == heap.length) {
      heap = Arrays.copyOf(heap, size + size / 2);
    }
    sample.queue = this;
    sample.evicted = false;
    sample.previous = newest;
    if (newest == null) {
      oldest = sample;
    } else {
      newest.next = sample;
    }
    newest = sample;
    sample.position = size;
    heap[size++] = sample;
    siftUp(sample.position);
    if (size >= 2 * capacity) {
      trim();
    }
  }

  /** Removes a sample with its weight, and returns whether it was in this queue. */
  public boolean remove(S sample) {
    if (!equals(sample.queue)) {
      return false;
    }
    int position = sample.position;
    detach(sample);
    if (position < size) {
      reposition(heap[position]);
    }
    return true;
  }

  public void removeIf(Predicate<? super S> gone) {
    for (S sample : this) {
      if (gone.test(sample)) {
        remove(sample);
      }
    }
  }

  /** Moves every sample to another queue, in arrival order. */
  void moveTo(SampleQueue<S> other) {
    for (S sample : this) {
      remove(sample);
      other.add(sample);
    }
  }

  /** Changes the capacity, and evicts down to it. */
  void capacity(int capacity) {
    this.capacity = capacity;
    trim();
  }

  /** Goes through the samples in arrival order. The one last returned may be removed meanwhile. */
  @Override
  public Iterator<S> iterator() {
    return new Iterator<>() {
      private @Nullable QueueEntry coming = oldest;

      @Override
      public boolean hasNext() {
        return coming != null;
      }

      @Override
      @SuppressWarnings("unchecked") // Only add puts samples in.
      public S next() {
        QueueEntry sample = coming;
        if (sample == null) {
          throw new NoSuchElementException();
        }
        coming = sample.next;
        return (S) sample;
      }
    };
  }

  /** A copy of the samples, in arrival order. */
  public List<S> samples() {
    List<S> samples = new ArrayList<>(size);
    for (S sample : this) {
      samples.add(sample);
    }
    return samples;
  }

  public int size() {
    return size;
  }

  public double weight() {
    return weightBornSince(Long.MIN_VALUE);
  }

  public double weightBornSince(long time) {
    double sum = 0;
    for (int i = 0; i < size; i++) {
      sum += heap[i].bornAt >= time ? heap[i].weight : 0;
    }
    return sum;
  }

  /** Evicts down to the capacity. */
  public void trim() {
    if (size <= capacity) {
      return;
    }
    evictBelow(takeLightest());
    for (int position = size / 2 - 1; position >= 0; position--) {
      siftDown(position, size);
    }
  }

  /**
   * Takes samples off the heap until all that remain reach the threshold, and returns it. The
   * threshold is the weight taken, shared among the places that the remaining samples leave free.
   * As in heapsort, those taken stay at the end of the array.
   */
  private double takeLightest() {
    int heavy = size;
    double light = 0;
    while (heavy >= capacity || (heavy > 0 && heap[0].weight < light / (capacity - heavy))) {
      light += heap[0].weight;
      swap(0, --heavy);
      siftDown(0, heavy);
    }
    return light / (capacity - heavy);
  }

  /** Each light sample meets the one that is still undecided, and one of the two is decided. */
  private void evictBelow(double threshold) {
    QueueEntry undecided = null;
    // Only the current sample or an earlier one is evicted, so the next is read first.
    for (QueueEntry next = oldest; next != null; ) {
      QueueEntry sample = next;
      next = sample.next;
      if (sample.weight < threshold) {
        undecided = undecided == null ? sample : compete(undecided, sample, threshold);
      }
    }
    // But for rounding, what is left over weighs either nothing or the threshold.
    if (undecided != null && size > capacity) {
      detach(undecided);
    }
  }

  /**
   * Evicts one of two samples or raises it to the threshold, and returns the other with the rest.
   */
  private QueueEntry compete(QueueEntry earlier, QueueEntry later, double threshold) {
    double sum = earlier.weight + later.weight;
    QueueEntry undecided;
    if (sum < threshold) {
      boolean earlierStays = random.nextDouble() * sum < earlier.weight;
      detach(earlierStays ? later : earlier);
      undecided = earlierStays ? earlier : later;
      undecided.weight = sum;
    } else {
      boolean earlierWins = random.nextDouble() * (2 * threshold - sum) < threshold - later.weight;
      (earlierWins ? earlier : later).weight = threshold;
      undecided = earlierWins ? later : earlier;
      undecided.weight = sum - threshold;
    }
    return undecided;
  }

  /** Takes a sample out of the list and the array. The caller restores the order of the heap. */
  @SuppressWarnings("NullAway") // The array is null beyond its size.
  private void detach(QueueEntry sample) {
    swap(sample.position, size - 1);
    heap[--size] = null;
    if (sample.previous == null) {
      oldest = sample.next;
    } else {
      sample.previous.next = sample.next;
    }
    if (sample.next == null) {
      newest = sample.previous;
    } else {
      sample.next.previous = sample.previous;
    }
    sample.previous = null;
    sample.next = null;
    sample.queue = null;
    sample.evicted = true;
  }

  /** Restores the order of the heap after one sample's weight or position has changed. */
  void reposition(QueueEntry sample) {
    siftUp(sample.position);
    siftDown(sample.position, size);
  }

  private void siftUp(int position) {
    while (position > 0 && heap[position].weight < heap[(position - 1) / 2].weight) {
      swap(position, (position - 1) / 2);
      position = (position - 1) / 2;
    }
  }

  private void siftDown(int position, int end) {
    for (int child = 2 * position + 1; child < end; child = 2 * position + 1) {
      if (child + 1 < end && heap[child + 1].weight < heap[child].weight) {
        child++;
      }
      if (heap[position].weight <= heap[child].weight) {
        return;
      }
      swap(position, child);
      position = child;
    }
  }

  private void swap(int one, int other) {
    QueueEntry sample = heap[one];
    heap[one] = heap[other];
    heap[one].position = one;
    heap[other] = sample;
    sample.position = other;
  }
}
