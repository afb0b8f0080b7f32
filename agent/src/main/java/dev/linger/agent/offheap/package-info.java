/**
 * Tracks native memory. {@code NativeTracker} carries records from {@code intake} to {@code state},
 * and {@code query} reads that. The sync point runs on the VM thread, and the rest on the native
 * worker.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.offheap;
