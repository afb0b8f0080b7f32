/**
 * Turns files, folders and archives into the model, in bounded memory. Touches only the files that
 * it is given and one scratch file.
 *
 * <p>Internal: users run the commands of {@code linger.jar}.
 */
package dev.linger.analyzer.read;
