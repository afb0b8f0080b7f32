/**
 * The command line. Parses arguments, wires the other packages, and owns the exit status.
 *
 * <p>Internal: users run the commands of {@code linger.jar}.
 */
package dev.linger.analyzer.cli;
