package dev.linger.events;

import jdk.jfr.DataAmount;
import jdk.jfr.Label;

/** One reference, and the heap that a search found behind it. A byte counts for one holder. */
public record Holder(
    @Label("Holder") String name,
    @Label("Path") RootPath path,
    @Label("Live Bytes") @DataAmount long liveBytes,
    @Label("Objects") long objects) {}
