/**
 * Judges recordings made by the JDK's own old-object sampler, without Linger. Takes events and
 * gives the model.
 *
 * <p>Internal: users run the commands of {@code linger.jar}.
 */
package dev.linger.analyzer.jdk;
