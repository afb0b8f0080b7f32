/**
 * Tracks native memory. {@code NativeIntake} and {@code Journal} run on application threads, the
 * sync point on the VM thread, and everything else on the tracker's worker.
 */
package dev.linger.agent.offheap;
