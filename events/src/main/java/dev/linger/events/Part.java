package dev.linger.events;

import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Name;
import org.jspecify.annotations.Nullable;

/**
 * One of several holders in which a leak lies. The parts of a suspect add up to it.
 *
 * @param holder as in {@link Suspect}
 * @param fingerprint what the leak's would be if it lay in this holder alone
 * @param entries the size of the collection that the holder refers to, or {@code -1}
 */
@Name("linger.Part")
@Label("Part of a Leak")
public record Part(
    @Label("Holder") String holder,
    @Label("Path") @Nullable RootPath path,
    @Label("Fingerprint") String fingerprint,
    @Label("Live Bytes") @DataAmount long liveBytes,
    @Label("Entries") long entries) {}
