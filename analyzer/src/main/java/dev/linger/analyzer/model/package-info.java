/**
 * What a report says, as values: JVMs, their leaks and sites, and differences. Does no I/O.
 *
 * <p>Internal: users run the commands of {@code linger.jar}.
 */
package dev.linger.analyzer.model;
