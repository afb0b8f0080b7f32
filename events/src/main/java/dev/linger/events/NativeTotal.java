package dev.linger.events;

import jdk.jfr.DataAmount;
import jdk.jfr.Label;

/**
 * The totals of one native category, which are exact unless it {@link Category#isSampled is
 * sampled}. {@code resident} is {@code -1} where it is not known.
 */
public record NativeTotal(
    @Label("Category") Category category,
    @Label("Count") long count,
    @Label("Reserved") @DataAmount long reserved,
    @Label("Committed") @DataAmount long committed,
    @Label("Resident") @DataAmount long resident) {}
