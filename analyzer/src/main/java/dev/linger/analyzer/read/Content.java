package dev.linger.analyzer.read;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

/** What a stream holds, by its first bytes. Names and extensions count for nothing. */
enum Content {
  RECORDING(0, "FLR\0", ""),
  GZIP(0, "\037\213", ""),
  ZIP(0, "PK\3\4", ""),
  EMPTY_ZIP(0, "PK\5\6", "it is an empty zip archive"),
  HEAP_DUMP(0, "JAVA PROFILE", "it is a heap dump, not a JFR recording; give it to linger heap"),
  JSON(0, "{", "it is not a JFR recording"),
  /** Some editors save it with a byte order mark. */
  JSON_WITH_MARK(0, "\357\273\277{", "it is not a JFR recording"),
  TAR(257, "ustar", "it is a tar archive; unpack it and name the folder"),
  OTHER(0, "", "it is not a JFR recording"),
  EMPTY(0, "", "the file is empty");

  private static final int HEAD = 262;

  private final int offset;
  private final String magic;
  private final String objection;

  Content(int offset, String magic, String objection) {
    this.offset = offset;
    this.magic = magic;
    this.objection = objection;
  }

  /** Looks without consuming. */
  static Content of(BufferedInputStream in) throws IOException {
    in.mark(HEAD);
    String head = new String(in.readNBytes(HEAD), StandardCharsets.ISO_8859_1);
    in.reset();
    return head.isEmpty()
        ? EMPTY
        : Stream.of(values())
            .filter(content -> head.startsWith(content.magic, content.offset))
            .findFirst()
            .orElseThrow();
  }

  /** Why it cannot be read. */
  String objection() {
    return objection;
  }
}
