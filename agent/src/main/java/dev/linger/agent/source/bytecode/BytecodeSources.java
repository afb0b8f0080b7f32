package dev.linger.agent.source.bytecode;

import dev.linger.Options;
import dev.linger.agent.host.Log;
import dev.linger.agent.instrument.ClassCatalog;
import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.source.AllocationSource;
import dev.linger.agent.source.ClassFilter;
import dev.linger.hook.HookAllocation;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Gives classes their allocation hooks, which stay from one start to the next. */
public final class BytecodeSources {
  private final HookAllocation.Control hooks;
  private final Instrumentation instrumentation;
  private final Instrumenter instrumenter;
  private final @Nullable ClassCatalog catalog;
  private final Log log;
  private @Nullable AllocationRewriting installed;
  private boolean installedBeforeMain;

  /** Makes sources whose transformer also fills a catalogue, if there is one. */
  public BytecodeSources(
      HookAllocation.Control hooks,
      Instrumentation instrumentation,
      Instrumenter instrumenter,
      @Nullable ClassCatalog catalog,
      Log log) {
    this.hooks = hooks;
    this.instrumentation = instrumentation;
    this.instrumenter = instrumenter;
    this.catalog = catalog;
    this.log = log;
    hooks.prepare(0);
  }

  /** Rewrites the loaded classes, unless they have the hooks that these options ask for. */
  public void instrument(Options options, boolean beforeMain) {
    var unused = rewriting(options, beforeMain);
  }

  /** Opens a source, whose status says that it runs for this reason. */
  public AllocationSource open(Options options, String reason, boolean beforeMain) {
    AllocationRewriting rewriting = rewriting(options, beforeMain);
    return new BytecodeSource(
        options, reason, hooks, instrumentation, rewriting, installedBeforeMain, log);
  }

  private AllocationRewriting rewriting(Options options, boolean beforeMain) {
    ClassFilter filter = new ClassFilter(options);
    if (installed == null || !installed.filter().isSameAs(filter)) {
      installed =
          new AllocationRewriting(filter, hooks::prepare, catalog, instrumenter::isRetransforming);
      installedBeforeMain = beforeMain;
      Instrumenter.warmUp(
          new AllocationRewriting(
              new ClassFilter(Options.parse("")), point -> {}, new ClassCatalog(), () -> true));
      instrumenter.hookEveryClass(installed);
    }
    return installed;
  }
}
