package dev.linger.programs.hardening;

/** Runs the witness in a loader that cannot see the agent's jar. */
public final class Sandboxed {
  static Class<?> witness;

  private Sandboxed() {}

  public static void main(String[] arguments) throws Exception {
    Sandbox sandbox = new Sandbox();
    witness = sandbox.define(Sandbox.bytesOf(Witness.class));
    witness.getMethod("testify").invoke(null);
    System.out.println("refused=" + sandbox.refused());
  }
}
