/**
 * Finds paths from GC roots to samples, and counts the heap by holder, while the application runs.
 * It reads fields through {@code Unsafe}, runs no application code, and loads no application class.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.chains;
