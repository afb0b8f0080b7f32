package dev.linger.events;

import java.util.List;
import jdk.jfr.Label;

/** The level of one kind of memory over time. A limit that does not exist is {@code -1}. */
public record Pool(
    @Label("Name") String name,
    @Label("Limit") long limit,
    @Label("Times") List<Long> times,
    @Label("Levels") List<Long> levels) {}
