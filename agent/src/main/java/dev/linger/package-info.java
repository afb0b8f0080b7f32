/**
 * Linger's programmatic API. It keeps no state and reaches the JVM's one engine through JDK types,
 * so any number of copies of it, in any class loaders, control the same profiler.
 *
 * <p>This package is meant for users.
 */
package dev.linger;
