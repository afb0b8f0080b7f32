package dev.linger.events.verdict.describe;

import dev.linger.events.Category;
import dev.linger.events.OwnCode;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.common.Units;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;

/** The words for a leak that reports, the agent's log and its status share. */
public final class LeakText {
  private static final Pattern PACKAGE =
      Pattern.compile("(?<![\\w.$])(?:[a-z_][a-z\\d_]*+\\.)++(?=[A-Z])");

  private LeakText() {}

  /** A field, frame or type without its package. */
  public static String shortName(String name) {
    return PACKAGE.matcher(name).replaceAll("");
  }

  /** Such as "ManagerBase.sessions holds 38 MB in 4,100 entries". */
  public static String title(Suspect suspect, OwnCode own) {
    if (suspect.holder().isEmpty()) {
      return amount(suspect) + " " + origin(suspect, own);
    }
    int others = suspect.heldBy().parts().size() - 1;
    if (others > 0) {
      return shortName(suspect.holder())
          + " and "
          + (others == 1 ? "another holder" : others + " other holders")
          + " hold "
          + amount(suspect);
    }
    return shortName(suspect.holder())
        + " holds "
        + amount(suspect)
        + (suspect.heldBy().entries() > 1
            ? " in " + number(suspect.heldBy().entries()) + " entries"
            : "");
  }

  /** Such as "held by ManagerBase.sessions", or where it is made if no holder is known. */
  public static String origin(Suspect suspect, OwnCode own) {
    return suspect.holder().isEmpty()
        ? "from " + shortName(own.frameOf(suspect).orElse(suspect.site().caller()))
        : "held by " + shortName(suspect.holder());
  }

  /** Such as "38 MB", "38 MB of direct buffers" or "412 open descriptors". */
  public static String amount(Suspect suspect) {
    if (suspect.liveBytes() < 0) {
      return "memory of unknown size";
    }
    Category category = suspect.site().category();
    String least = suspect.size().lowerBound() ? "at least " : "";
    String bytes = Units.bytes((double) suspect.liveBytes());
    if (isCounted(suspect)) {
      String count = (least.isEmpty() ? "about " : least) + number(suspect.size().count());
      return category == Category.CLASSES
          ? count + " classes and " + bytes
          : count
              + " open descriptors"
              + (suspect.origin().library().isEmpty() ? "" : " and " + bytes);
    }
    return (least.isEmpty() && category.isEstimated() ? "about " : least)
        + bytes
        + switch (category) {
          case HEAP -> "";
          case CLASS_LOADER -> " of class loaders";
          case DIRECT_BUFFER -> " of direct buffers";
          case NETTY_BUFFER -> " of Netty buffers";
          case MAPPED_FILE -> " of mapped files";
          case THREAD_STACK -> " of thread stacks";
          case CLASSES -> " of metaspace";
          default -> " of native memory";
        };
  }

  /** Such as "growing 134 MB/min since 09:41; heap full in about 84 s". */
  public static String trend(Suspect suspect, String since) {
    double perMinute = 60.0 * (double) suspect.trend().bytesPerSecond();
    String rate = perMinute < 0 ? "" : Units.bytes(perMinute) + "/min ";
    if (isCounted(suspect)) {
      double items = perMinute * (double) suspect.size().count() / (double) suspect.liveBytes();
      rate =
          items >= 10
              ? number(Math.round(items)) + "/min "
              : number(Math.round(60 * items)) + "/h ";
    }
    return "growing "
        + rate
        + "since "
        + since
        + (suspect.trend().secondsUntilFull() < 0
            ? ""
            : "; "
                + suspect.trend().limit()
                + " full in about "
                + Units.duration(suspect.trend().secondsUntilFull() * 1000));
  }

  /** A moment of a run, such as "09:41". It has a date if the run ended on another day. */
  public static String timeOfDay(Run run, long millis, ZoneOffset zone) {
    LocalDateTime time = local(run, millis, zone);
    boolean lastDay = time.toLocalDate().equals(local(run, run.elapsed(), zone).toLocalDate());
    return (lastDay ? "" : time.toLocalDate() + " ")
        + time.toLocalTime().truncatedTo(ChronoUnit.MINUTES);
  }

  private static LocalDateTime local(Run run, long millis, ZoneOffset zone) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(run.timeline().epochMillis(millis)), zone);
  }

  /** Whether its count says more than its bytes. */
  private static boolean isCounted(Suspect suspect) {
    Category category = suspect.site().category();
    return (category == Category.DESCRIPTOR || category == Category.CLASSES)
        && suspect.size().count() > 0
        && suspect.liveBytes() > 0;
  }

  private static String number(long value) {
    // With no locale, the agent leaves the application's locale providers uninitialised.
    return String.format((Locale) null, "%,d", value);
  }
}
