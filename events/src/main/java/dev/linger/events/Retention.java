package dev.linger.events;

import java.util.List;
import jdk.jfr.DataAmount;
import jdk.jfr.Label;

/**
 * What searches found when they left out a suspect's holder.
 *
 * @param alsoHeldBy the other paths that keep a tenth or more of its memory
 * @param retainedBytes what is reached only through the holder or those paths' holders, or {@code
 *     -1} if there was no time to find out
 */
public record Retention(
    @Label("Holder") String holder,
    @Label("Also Held By") List<RootPath> alsoHeldBy,
    @Label("Retained Bytes") @DataAmount long retainedBytes) {}
