/**
 * Writes emissions as JFR: into Linger's own file, and into recordings that others run.
 *
 * <p>Internal: not meant for users.
 */
package dev.linger.agent.recording;
