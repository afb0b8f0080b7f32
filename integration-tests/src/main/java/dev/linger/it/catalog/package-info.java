/**
 * The right answer for each program that leaks or only looks as if it did.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package dev.linger.it.catalog;
