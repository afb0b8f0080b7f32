package dev.linger.junit;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Objects that must be collectable once a test and its {@code @AfterEach} methods have run. {@link
 * LingerExtension} passes one to any test that has it as a parameter.
 */
public final class Collectables {
  private final List<WeakReference<?>> expected = new CopyOnWriteArrayList<>();

  Collectables() {}

  /** Adds an object, and returns it. */
  public <T> T expect(T object) {
    expected.add(new WeakReference<>(Objects.requireNonNull(object)));
    return object;
  }

  void check() {
    expected.forEach(reference -> LeakAssertions.assertThatReferentOf(reference).isCollectable());
  }
}
