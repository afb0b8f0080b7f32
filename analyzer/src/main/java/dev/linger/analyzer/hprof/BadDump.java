package dev.linger.analyzer.hprof;

/** A file gives no answer. The message names the cause, for the user. */
public final class BadDump extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadDump(String cause) {
    super(cause);
  }

  public static BadDump damaged(String how) {
    return new BadDump("it is damaged: " + how);
  }
}
