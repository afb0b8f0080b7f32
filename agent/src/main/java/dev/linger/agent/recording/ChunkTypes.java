package dev.linger.agent.recording;

import dev.linger.agent.host.Resources;
import dev.linger.events.jfr.EventSchema;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The types in Linger's file, as the build has encoded them. */
public final class ChunkTypes {
  public static final String METADATA = "dev/linger/jfr-metadata.bin";

  /** One on each line, in the order of their identifiers. Linger's own events come first. */
  public static final String NAMES = "dev/linger/jfr-types.txt";

  /** Clear of the identifiers that readers reserve, and of the JVM's own. */
  public static final long FIRST_ID = 20_000;

  // Read once, since the jar may be overwritten while the JVM runs.
  private static final byte[] ENCODED = Resources.read(METADATA);
  private static final Map<String, Long> IDS = ids();

  private ChunkTypes() {}

  private static Map<String, Long> ids() {
    Map<String, Long> ids = new HashMap<>();
    for (String name : Resources.lines(NAMES)) {
      ids.put(name, FIRST_ID + ids.size());
    }
    return ids;
  }

  static long idOf(String name) {
    return Objects.requireNonNull(IDS.get(name), name);
  }

  static long idOf(EventSchema event) {
    return FIRST_ID + EventSchema.all().indexOf(event);
  }

  public static byte[] metadata() {
    return ENCODED;
  }
}
