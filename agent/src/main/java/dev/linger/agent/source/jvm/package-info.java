/**
 * Samples through the JVM's own allocation event, which the C library receives.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.source.jvm;
