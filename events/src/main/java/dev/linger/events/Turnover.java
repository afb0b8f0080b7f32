package dev.linger.events;

import java.util.List;
import jdk.jfr.Label;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/**
 * The births and deaths of a site's samples that survived for a time and then died. With the live
 * samples' birth times, it gives the site's live bytes over the whole run.
 *
 * <p>Entry {@code i} of each series covers the period that ends at {@code (i + 1) * period}.
 *
 * @param path how these samples were held when they were last reached, if ever
 * @param proven whether most of them had been shown to be alive, which a collection does without a
 *     path
 * @param variance the sum of the squared weights alive at each period's end
 */
public record Turnover(
    @Label("Site") Site site,
    @Label("Path") @Nullable RootPath path,
    @Label("Proven Alive") boolean proven,
    @Label("Period") @Timespan(Timespan.MILLISECONDS) long period,
    @Label("Bytes Born") List<Long> born,
    @Label("Bytes Died") List<Long> died,
    @Label("Variance") List<Long> variance) {}
