package dev.linger.bench.servers;

import java.time.Duration;

/** How long each phase lasts, and how often the agent dumps. */
record Schedule(Duration healthy, Duration leaking, Duration every) {}
