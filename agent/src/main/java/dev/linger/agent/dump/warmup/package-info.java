/**
 * Initialises the JDK classes that a dump needs, while the heap has room for that.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.dump.warmup;
