package dev.linger.events;

import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Timespan;

/**
 * The JVM's memory at one point of the time series. A figure that is not known is {@code -1}.
 *
 * @param observations collections and complete root searches so far
 * @param sampledHeap the weight of all survivors that no collection has cleared
 * @param loadedClasses without Linger's own, except in format versions 1 and 2
 * @param resident anonymous and shared memory, each page once. Format version 1 has {@code VmRSS}.
 * @param unexplained resident size less the heap, the JVM's own and tracked native memory
 * @param allocated the bytes that have been allocated on the heap since sampling started
 * @param committedMetaspace what the limit on metaspace applies to. Each class loader leaves some
 *     unused.
 */
public record Generation(
    @Label("Time") @Timespan(Timespan.MILLISECONDS) long time,
    @Label("Collections") long collections,
    @Label("Observations") long observations,
    @Label("Heap After Collection") @DataAmount long heapAfterCollection,
    @Label("Sampled Heap") @DataAmount long sampledHeap,
    @Label("Metaspace") @DataAmount long metaspace,
    @Label("Loaded Classes") long loadedClasses,
    @Label("Tracked Native Memory") @DataAmount long nativeBytes,
    @Label("Resident Size") @DataAmount long resident,
    @Label("Unexplained Resident Size") @DataAmount long unexplained,
    @Label("Allocated") @DataAmount long allocated,
    @Label("Committed Metaspace") @DataAmount long committedMetaspace) {}
