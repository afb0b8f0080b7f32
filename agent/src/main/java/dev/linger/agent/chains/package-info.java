/**
 * Runs one search of this JVM's heap while the application runs. Neither it nor its subpackages run
 * application code or load application classes.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.chains;
