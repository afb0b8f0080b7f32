package dev.linger.agent.source;

import java.lang.ref.WeakReference;

/**
 * One sampled allocation. It may refer to its object strongly, so nothing keeps it.
 *
 * @param weight the bytes that it stands for
 * @param bias the most by which such weights may be wrong on average, as a share of them
 * @param sentinel a reference to nothing, which a collection clears only if it has looked at the
 *     object
 * @param origin a number of the source's choice, by which it hears of the sample's fate
 */
public record Allocation(
    Identity identity,
    long size,
    double weight,
    double bias,
    Thread thread,
    long time,
    CapturedStack stack,
    WeakReference<Object> sentinel,
    int origin) {}
