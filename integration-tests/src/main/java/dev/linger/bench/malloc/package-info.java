/** What tracking {@code malloc} costs a program that spends its time in a native library. */
package dev.linger.bench.malloc;
