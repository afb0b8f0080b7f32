/** The right answer for each shared program, and the benchmark that scores Linger against them. */
package dev.linger.bench.leaks;
