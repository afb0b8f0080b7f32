/**
 * The roots and threads that only the JVM can list.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.chains.roots;
