/**
 * Writes the model as text, JSON, HTML, pprof and collapsed stacks. Every name in it came from a
 * recording, and each format keeps it from being read as anything but text.
 *
 * <p>Internal: users run the commands of {@code linger.jar}.
 */
package dev.linger.analyzer.format;
