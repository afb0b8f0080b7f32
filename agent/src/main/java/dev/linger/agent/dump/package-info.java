/**
 * Runs inspections on the dump thread when they are due or asked for, and hands on the result.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.dump;
