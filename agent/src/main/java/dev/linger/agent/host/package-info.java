/**
 * What the engine needs from the JVM and the operating system. Depends on no other step.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.host;
