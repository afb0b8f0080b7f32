/**
 * Finds paths from GC roots to samples while the application runs. It reads fields through {@code
 * Unsafe}, runs no application code, and loads no application class.
 */
package dev.linger.agent.chains;
