/**
 * Gets the engine into a JVM, and into a closed module of its own. Runs in the application's
 * loader.
 */
package dev.linger.agent.boot;
