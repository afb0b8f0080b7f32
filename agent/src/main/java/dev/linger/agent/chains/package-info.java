/**
 * Finds paths from GC roots to samples, and counts the heap by holder, while the application runs.
 * It reads fields through {@code Unsafe}, runs no application code, and loads no application class.
 */
package dev.linger.agent.chains;
