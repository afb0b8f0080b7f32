package dev.linger.junit;

import java.lang.ref.WeakReference;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * The entry points of Linger's AssertJ assertions.
 *
 * <pre>{@code
 * assertThatRepeating(() -> shop.checkOut(cart)).doesNotLeak();
 * assertThatResultOf(() -> openAndCloseSession()).isCollectable();
 * }</pre>
 */
public final class LeakAssertions {
  private LeakAssertions() {}

  /** Asserts on what code leaves behind, on and off the heap, when it runs again and again. */
  public static RepetitionAssert assertThatRepeating(ThrowingCallable code) {
    return new RepetitionAssert(code);
  }

  /** Asserts on an object that the test no longer holds itself. */
  public static CollectableAssert assertThatReferentOf(WeakReference<?> reference) {
    return new CollectableAssert(() -> reference, false);
  }

  /**
   * Asserts on the object that {@code factory} returns. Every allocation in it is sampled, so a
   * failure can show where the object was made.
   */
  public static CollectableAssert assertThatResultOf(Callable<?> factory) {
    return new CollectableAssert(
        () -> new WeakReference<>(Objects.requireNonNull(factory.call(), "the result is null")),
        true);
  }
}
