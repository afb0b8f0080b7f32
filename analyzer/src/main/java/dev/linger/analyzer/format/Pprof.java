package dev.linger.analyzer.format;

import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Site;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** A gzipped pprof profile of live memory. The numbers are the fields of {@code profile.proto}. */
final class Pprof {
  private static final int SAMPLE_TYPE = 1;
  private static final int SAMPLE = 2;
  private static final int MAPPING = 3;
  private static final int LOCATION = 4;
  private static final int FUNCTION = 5;
  private static final int STRING_TABLE = 6;
  private static final int TIME_NANOS = 9;
  private static final int PERIOD_TYPE = 11;
  private static final int PERIOD = 12;

  private final Protobuf profile = new Protobuf();
  private final Map<String, Integer> strings = new HashMap<>();
  private final Map<String, Integer> functions = new HashMap<>();
  private final Map<String, Integer> locations = new HashMap<>();
  private final boolean sized;

  private Pprof(Report report) {
    sized = report.hasSizes();
    string("");
    if (sized) {
      profile.message(SAMPLE_TYPE, valueType("inuse_objects", "count"));
      profile.message(SAMPLE_TYPE, valueType("inuse_space", "bytes"));
      profile.message(PERIOD_TYPE, valueType("space", "bytes"));
      profile.number(PERIOD, Math.max(1, report.leading().run().sampling().resolution()));
    } else {
      profile.message(SAMPLE_TYPE, valueType("samples", "count"));
    }
    // One mapping that has its functions, so that no tool looks for a binary to take symbols from.
    profile.message(MAPPING, new Protobuf().number(1, 1).number(5, string("java")).number(7, 1));
    profile.number(TIME_NANOS, report.leading().dumpedAt() * 1_000_000);
  }

  static byte[] of(Report report) {
    Pprof pprof = new Pprof(report);
    report.sites().forEach(site -> pprof.sample(site, 1));
    return pprof.gzip();
  }

  /** The later profile less the earlier. */
  static byte[] of(Diff diff) {
    Pprof pprof = new Pprof(diff.after());
    diff.after().sites().forEach(site -> pprof.sample(site, 1));
    diff.before().sites().forEach(site -> pprof.sample(site, -1));
    return pprof.gzip();
  }

  private void sample(LiveSite site, int sign) {
    if (sized && !site.live().isKnown()) {
      return;
    }
    Protobuf sample = new Protobuf().number(1, location(Phrases.type(site.site())));
    site.site().stack().forEach(frame -> sample.number(1, location(frame)));
    if (sized) {
      sample.number(2, sign * site.objects()).number(2, sign * site.live().bytes());
    } else {
      sample.number(2, sign * site.samples());
    }
    String category = Phrases.word(site.site().category());
    sample.message(3, new Protobuf().number(1, string("category")).number(2, string(category)));
    profile.message(SAMPLE, sample);
  }

  private int location(String frame) {
    return locations.computeIfAbsent(
        frame,
        key -> {
          int id = locations.size() + 1;
          String method = Site.method(frame);
          String digits = frame.substring(Math.min(frame.length(), method.length() + 1));
          long number = digits.isEmpty() || digits.length() > 9 ? 0 : Long.parseLong(digits);
          Protobuf line = new Protobuf().number(1, function(method)).number(2, number);
          profile.message(LOCATION, new Protobuf().number(1, id).number(2, 1).message(4, line));
          return id;
        });
  }

  private int function(String name) {
    return functions.computeIfAbsent(
        name,
        key -> {
          int id = functions.size() + 1;
          profile.message(FUNCTION, new Protobuf().number(1, id).number(2, string(name)));
          return id;
        });
  }

  private Protobuf valueType(String type, String unit) {
    return new Protobuf().number(1, string(type)).number(2, string(unit));
  }

  private int string(String text) {
    return strings.computeIfAbsent(
        text,
        key -> {
          profile.text(STRING_TABLE, Ink.inert(text));
          return strings.size();
        });
  }

  private byte[] gzip() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(profile.toBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
