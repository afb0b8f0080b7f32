/** Each command of {@code linger.jar}, run as a user runs it, on real child JVMs. */
package dev.linger.it.cli;
