/**
 * Reads and marks this JVM's objects through {@code Unsafe}, and writes nothing into them.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.chains.objects;
