/**
 * Tracks native memory. {@code NativeTracker} carries records from {@code intake} to {@code state},
 * and {@code query} reads that. The sync point runs on the VM thread, and the rest on the native
 * worker.
 *
 * <p>Bytecode hooks write exact records to a journal, which {@code intake} orders, {@code state}
 * keeps and {@code query} reports. The first 4,000 blocks of a kind get a stack, and then about 300
 * a second. Hooks in import tables write samples to a lock-free table in C, which the worker
 * compares with its last reading.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.offheap;
