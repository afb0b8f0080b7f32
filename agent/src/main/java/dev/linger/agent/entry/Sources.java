package dev.linger.agent.entry;

import dev.linger.Options;
import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.operation.Host;
import dev.linger.agent.source.AllocationSource;
import dev.linger.agent.source.bytecode.BytecodeSource;
import dev.linger.hook.HookAllocation;

/** Chooses the source of heap samples, and gives classes the hooks that it needs. */
final class Sources {
  private final Host host;
  private final Instrumenter instrumenter;
  private final HookAllocation.Control hooks;

  Sources(Host host, Options options) {
    this.host = host;
    hooks = host.hooks().allocations();
    instrumenter =
        new Instrumenter(host.instrumentation(), host.catalog(), hooks::prepare, options);
    hooks.prepare(0);
  }

  Instrumenter instrumenter() {
    return instrumenter;
  }

  void install(Options options) {
    host.library().load(options.libraryDir());
    instrumenter.install(options);
  }

  AllocationSource open(Options options) {
    instrumenter.apply(options);
    return new BytecodeSource(options, "", hooks, host.instrumentation(), host.log());
  }
}
