/** The benchmark of the search for paths to GC roots, beside JFR's own. */
package dev.linger.bench.paths;
