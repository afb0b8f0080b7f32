package dev.linger.junit;

/** Lets what the code under test throws reach the test as it is, checked or not. */
final class Failures {
  private Failures() {}

  /** Never returns. Its result is there to be thrown, which tells the compiler so. */
  @SuppressWarnings("unchecked")
  static <T extends Throwable> RuntimeException rethrow(Throwable failure) throws T {
    throw (T) failure;
  }
}
