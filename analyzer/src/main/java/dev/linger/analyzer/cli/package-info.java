/** The command line. Parses arguments, wires the other packages, and owns the exit status. */
package dev.linger.analyzer.cli;
