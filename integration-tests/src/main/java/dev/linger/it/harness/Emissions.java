package dev.linger.it.harness;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.NativeTotal;
import dev.linger.events.Sample;
import dev.linger.events.jfr.EmissionReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.consumer.RecordingFile;

/** Reads Linger's own events, for the facts that a report does not show. */
public final class Emissions {
  private Emissions() {}

  /** Every complete emission in a recording, oldest first. */
  public static List<Emission> in(Path recording) {
    EmissionReader reader = new EmissionReader();
    List<Emission> emissions = new ArrayList<>();
    try (RecordingFile file = new RecordingFile(recording)) {
      while (file.hasMoreEvents()) {
        reader.accept(file.readEvent()).ifPresent(emissions::add);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    emissions.sort(Comparator.comparingLong(emission -> emission.run().elapsed()));
    return emissions;
  }

  public static Emission lastIn(Path recording) {
    List<Emission> emissions = in(recording);
    if (emissions.isEmpty()) {
      throw new AssertionError("no emission in " + recording);
    }
    return emissions.get(emissions.size() - 1);
  }

  /** The heap samples that have this text in a frame of their stack. */
  public static List<Sample> madeAt(Emission emission, String frame) {
    return emission.objects().stream()
        .filter(sample -> sample.site().stack().stream().anyMatch(text -> text.contains(frame)))
        .toList();
  }

  public static NativeTotal total(Emission emission, Category category) {
    return emission.nativeTotals().stream()
        .filter(total -> total.category() == category)
        .findFirst()
        .orElse(new NativeTotal(category, 0, 0, 0, 0));
  }
}
