/**
 * Gets the engine into a JVM, and into a closed module of its own. Runs in the application's
 * loader.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.boot;
