/**
 * The steps of one inspection, which end in an emission. It writes only what is asked for.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.dump.inspection;
