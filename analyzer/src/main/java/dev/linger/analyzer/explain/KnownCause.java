package dev.linger.analyzer.explain;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the catalogue in {@code known-causes.json}.
 *
 * @param all regular expressions, each of which has to match the start of one of the {@link Facts}
 * @param none those that must match none
 */
public record KnownCause(
    String id,
    List<String> all,
    @Nullable List<String> none,
    String cause,
    String fix,
    String reference) {

  /** The more specific of two entries comes first. */
  public static final List<KnownCause> CATALOGUE = read();

  private static List<KnownCause> read() {
    try (InputStream in =
        Objects.requireNonNull(KnownCause.class.getResourceAsStream("known-causes.json"))) {
      return List.of(
          new Gson()
              .fromJson(new String(in.readAllBytes(), StandardCharsets.UTF_8), KnownCause[].class));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Its cause and then its fix. */
  public String advice() {
    return cause + " " + fix;
  }

  /** The first entry that matches. */
  public static Optional<KnownCause> of(Facts facts) {
    return CATALOGUE.stream()
        .filter(entry -> entry.all.stream().allMatch(facts::has))
        .filter(entry -> entry.none == null || entry.none.stream().noneMatch(facts::has))
        .findFirst();
  }
}
