/**
 * Maps the model to and from flat JFR events, and commits those to running recordings.
 *
 * <p>{@code EmissionReader} is meant for users who read recordings from Java. The rest is internal.
 */
package dev.linger.events.jfr;
