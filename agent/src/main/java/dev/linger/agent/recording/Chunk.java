package dev.linger.agent.recording;

import dev.linger.events.jfr.EventSchema;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Streams one JFR chunk into a file. A dump matters most when the heap is full, so nothing is held
 * back: constants go out in small checkpoints as they come. A tick is a nanosecond since the start.
 */
final class Chunk {
  private static final int HEADER = 68;
  private static final int METADATA_EVENT = 0;
  private static final int CHECKPOINT_EVENT = 1;
  private static final int FLUSH_AT = 1 << 16;
  private static final int COMPRESSED_INTEGERS_AND_FINAL = 3;

  private final RandomAccessFile file;
  private final Bytes out = new Bytes();
  private final Bytes body = new Bytes();
  private final Map<String, Pool> pools = new HashMap<>();
  private int pooledBytes;
  private long flushed;
  private long lastCheckpoint;

  private static final class Pool {
    final Bytes constants = new Bytes();
    int count;
  }

  Chunk(RandomAccessFile file) {
    this.file = file;
    out.writeBytes(new byte[HEADER]);
  }

  void event(String type, @Nullable Object... values) {
    body.reset();
    emit(body.number(ChunkTypes.idOf(type)).values(Arrays.asList(values)));
  }

  void event(EventSchema type, long time, List<Object> values) {
    body.reset();
    emit(body.number(ChunkTypes.idOf(type)).number(time).values(values));
  }

  /** Defines the constant that a key stands for. Key 0 is null, and is never defined. */
  void constant(String type, long key, @Nullable Object... values) {
    Pool pool = pools.computeIfAbsent(type, unused -> new Pool());
    int before = pool.constants.size();
    pool.constants.number(key).values(Arrays.asList(values));
    pool.count++;
    pooledBytes += pool.constants.size() - before;
    if (pooledBytes >= FLUSH_AT) {
      checkpoint();
    }
  }

  private void checkpoint() {
    long position = position();
    body.reset();
    body.number(CHECKPOINT_EVENT)
        .number(0)
        .number(0)
        .number(lastCheckpoint == 0 ? 0 : lastCheckpoint - position);
    body.write(0);
    body.number(pools.size());
    pools.forEach(
        (type, pool) ->
            body.number(ChunkTypes.idOf(type)).number(pool.count).append(pool.constants));
    emit(body);
    pools.clear();
    pooledBytes = 0;
    lastCheckpoint = position;
  }

  /** Ends the chunk. Chunks that may be joined into one file need different identifiers. */
  void finish(long id, Instant start, Duration duration) throws IOException {
    checkpoint();
    long metadata = position();
    body.reset();
    body.number(METADATA_EVENT).number(0).number(0).number(id).writeBytes(ChunkTypes.metadata());
    emit(body);
    flush();
    ByteBuffer header =
        ByteBuffer.allocate(HEADER)
            .put(new byte[] {'F', 'L', 'R', 0})
            .putShort((short) 2)
            .putShort((short) 1);
    header.putLong(flushed).putLong(lastCheckpoint).putLong(metadata);
    header
        .putLong(start.toEpochMilli() * 1_000_000)
        .putLong(duration.toNanos())
        .putLong(0)
        .putLong(1_000_000_000L);
    file.seek(0);
    file.write(header.putInt(COMPRESSED_INTEGERS_AND_FINAL).array());
  }

  /** An event starts with its size, which includes the bytes that hold the size. */
  private void emit(Bytes event) {
    int width = 1;
    while (event.size() + width >= 1L << (7 * width)) {
      width++;
    }
    out.number((long) event.size() + width).append(event);
    if (out.size() >= FLUSH_AT) {
      flush();
    }
  }

  private long position() {
    return flushed + out.size();
  }

  private void flush() {
    try {
      file.write(out.toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    flushed += out.size();
    out.reset();
  }
}
