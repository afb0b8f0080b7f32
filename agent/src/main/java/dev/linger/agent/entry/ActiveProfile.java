package dev.linger.agent.entry;

import dev.linger.agent.dump.Dumper;
import dev.linger.agent.operation.Profile;

/** A profile that has been started and not yet stopped, with the dumper that writes it. */
record ActiveProfile(Profile profile, Dumper dumper) {}
