/**
 * Says why a holder keeps its memory: picks what a recording has on it, and matches that against
 * the catalogue of known causes. It may use the model. Not meant for users.
 */
@NullMarked
package dev.linger.analyzer.explain;

import org.jspecify.annotations.NullMarked;
