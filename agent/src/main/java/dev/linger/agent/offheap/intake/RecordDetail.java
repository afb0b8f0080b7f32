package dev.linger.agent.offheap.intake;

import dev.linger.agent.source.CapturedStack;
import org.jspecify.annotations.Nullable;

/** What a record carries besides its numbers. {@code point} is the byte that a sample stands on. */
public record RecordDetail(
    @Nullable NativeSample sample,
    long point,
    @Nullable Owner owner,
    String label,
    @Nullable CapturedStack trace) {}
