package dev.linger.events;

import jdk.jfr.Label;

/**
 * A histogram's summary.
 *
 * @param histogram the whole of it, in HdrHistogram's compressed encoding and Base64
 */
public record Distribution(
    @Label("Name") String name,
    @Label("Unit") String unit,
    @Label("Count") long count,
    @Label("Median") long median,
    @Label("99th Percentile") long p99,
    @Label("Maximum") long max,
    @Label("Histogram") String histogram) {}
