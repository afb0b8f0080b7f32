/**
 * Takes records in from the native hooks, on application threads and without locks, and hands them
 * on in the order in which they happened.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.offheap.intake;
