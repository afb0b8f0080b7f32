/**
 * Reads recordings and writes reports. Data goes one way: {@code read} builds the {@code model},
 * {@code format} writes it, and {@code cli} wires them to each other and to {@code process}.
 *
 * <p>Internal: users run the commands of {@code linger.jar}.
 */
package dev.linger.analyzer;
