package dev.linger.analyzer.read;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.model.HeapSummary;
import dev.linger.events.Emission;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what {@code heap --format json} has written. */
public final class SavedHeap {
  private static final long LARGEST = 64 << 20;

  private record Saved(
      @Nullable String dumpedAt, @Nullable Total heap, @Nullable List<@Nullable Row> holders) {}

  private record Total(long liveBytes, long objects, boolean complete) {}

  private record Row(
      @Nullable String holder,
      @Nullable List<@Nullable String> rootPath,
      long liveBytes,
      @Nullable Long entries,
      boolean estimated,
      boolean lowerBound,
      boolean softlyHeld,
      @Nullable List<@Nullable TypeRow> types,
      @Nullable String advice) {}

  private record TypeRow(@Nullable String type) {}

  private SavedHeap() {}

  /**
   * Reads a file.
   *
   * @throws Refusal if it is no such result
   */
  public static HeapSummary read(Path file) {
    try {
      if (Files.size(file) > LARGEST) {
        throw new Refusal(file + ": it is larger than the limit of 64 MB for a saved result");
      }
      return parse(file.toString(), new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw Refusal.of(file, e);
    }
  }

  /** The same for its text. */
  public static HeapSummary parse(String name, String json) {
    try {
      Saved saved = required(new Gson().fromJson(json, Saved.class));
      Total total = required(saved.heap());
      return new HeapSummary(
          name,
          Instant.parse(required(saved.dumpedAt())),
          total.liveBytes(),
          total.objects(),
          total.complete(),
          required(saved.holders()).stream().map(row -> held(required(row))).toList());
    } catch (JsonParseException | DateTimeParseException e) {
      throw new Refusal(
          name + ": it is not what linger heap --format json writes, or it was cut off", e);
    }
  }

  private static HeapSummary.Held held(Row row) {
    List<@Nullable TypeRow> types = required(row.types());
    return new HeapSummary.Held(
        required(row.holder()),
        row.softlyHeld(),
        required(row.rootPath()).stream().map(SavedHeap::required).toList(),
        row.liveBytes(),
        Objects.requireNonNullElse(row.entries(), Emission.UNKNOWN),
        !row.estimated() && !row.lowerBound(),
        types.isEmpty() ? "" : required(required(types.get(0)).type()),
        Objects.requireNonNullElse(row.advice(), ""));
  }

  private static <T> T required(@Nullable T member) {
    if (member == null) {
      throw new JsonParseException("a member is missing");
    }
    return member;
  }
}
