/**
 * Writes the model as text, JSON, HTML, pprof and collapsed stacks. Every name in it came from a
 * recording, and each format keeps it from being read as anything but text.
 */
package dev.linger.analyzer.format;
