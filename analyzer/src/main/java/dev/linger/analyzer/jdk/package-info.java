/**
 * Judges recordings made by the JDK's own old-object sampler, without Linger. Takes events and
 * gives the model.
 */
package dev.linger.analyzer.jdk;
