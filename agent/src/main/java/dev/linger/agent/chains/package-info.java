/**
 * Gives this JVM's objects, roots and threads to the search, while the application runs. It reads
 * fields through {@code Unsafe}, runs no application code, and loads no application class.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.chains;
