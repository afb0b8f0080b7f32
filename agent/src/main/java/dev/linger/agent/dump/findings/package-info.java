/**
 * The latest verdict, and the leaks that the log has announced.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.dump.findings;
