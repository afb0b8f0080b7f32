package dev.linger.analyzer.read;

import java.io.IOException;

/** One file gives no report. In a folder or an archive, the others still can. */
final class Unreadable extends IOException {
  private static final long serialVersionUID = 1;

  private final boolean foreign;

  Unreadable(String cause) {
    this(cause, false);
  }

  Unreadable(Content content) {
    this(content.objection(), content != Content.EMPTY && content != Content.TAR);
  }

  private Unreadable(String cause, boolean foreign) {
    super(cause);
    this.foreign = foreign;
  }

  static Unreadable foreign(String cause) {
    return new Unreadable(cause, true);
  }

  /** Whether it never was a recording, like the logs that lie beside them. */
  boolean isForeign() {
    return foreign;
  }
}
