/**
 * The engine's own maps, sets and collection methods. The JIT keeps one type profile for each call
 * inside the JDK, so Linger's keys and functions would stop it from inlining the application's.
 * Sources use the JDK's names, and the build puts these in their place.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.collections;
