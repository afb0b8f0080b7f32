/** The benchmark of the native tracker's time and memory as live blocks multiply. */
package dev.linger.bench.nativescale;
