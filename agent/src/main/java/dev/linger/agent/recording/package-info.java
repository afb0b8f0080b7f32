/** Writes emissions as JFR: into Linger's own file, and into recordings that others run. */
package dev.linger.agent.recording;
