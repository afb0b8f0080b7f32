/** The programs whose speed is compared. They know nothing of any profiler. */
package dev.linger.bench.overhead.workloads;
