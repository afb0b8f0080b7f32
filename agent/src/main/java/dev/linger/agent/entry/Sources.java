package dev.linger.agent.entry;

import dev.linger.Options;
import dev.linger.agent.host.CompilerDirectives;
import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.source.AllocationSource;
import dev.linger.agent.source.bytecode.BytecodeSources;
import dev.linger.agent.source.jvm.JvmSource;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the source of heap samples, and gives classes the hooks that it needs. With {@code
 * -javaagent} all rewriting is done before {@code main}, while the heap cannot be full.
 */
final class Sources {
  private final EngineContext host;
  private final Instrumenter instrumenter;
  private final CompilerDirectives directives = new CompilerDirectives();
  private @Nullable BytecodeSources bytecode;
  private volatile boolean beforeMain;

  Sources(EngineContext host) {
    this.host = host;
    instrumenter = new Instrumenter(host.instrumentation(), host.library(), host.catalog());
  }

  Instrumenter instrumenter() {
    return instrumenter;
  }

  /** Installs the hooks, and also the bytecode source's if it is clear by now that it will run. */
  void install(Options options, boolean attached) {
    beforeMain = !attached;
    boolean hasLibrary = host.library().load(options.libraryDir());
    // An attach that only asks what holds the heap leaves every class as it is.
    if (beforeMain || !hasLibrary || options.sampler() == Options.Sampler.BYTECODE) {
      instrumenter.apply(options);
    }
    if (options.sampler() == Options.Sampler.BYTECODE
        || (options.sampler() == Options.Sampler.AUTO && !hasLibrary)) {
      bytecode().instrument(options, beforeMain);
    }
  }

  /** From now on the application may be running. */
  void installed() {
    beforeMain = false;
  }

  /** Keeps the optimising compiler away from Linger's larger code. That need not hold up main. */
  void addCompilerDirectives() {
    directives.addOnce();
  }

  /**
   * Opens the source that the options ask for.
   *
   * @throws IllegalStateException if that is the JVM's sampler alone, and it cannot be had
   */
  AllocationSource open(Options options) {
    instrumenter.apply(options);
    if (options.sampler() == Options.Sampler.BYTECODE) {
      return bytecode().open(options, "sampler=bytecode asks for it", beforeMain);
    }
    boolean required = options.sampler() == Options.Sampler.JVM;
    try {
      return JvmSource.open(
          options,
          host.library(),
          host.room(),
          required ? "sampler=jvm asks for it" : "it is the default, and was available");
    } catch (IllegalStateException e) {
      if (required) {
        throw new IllegalStateException("sampler=jvm cannot be used: " + e.getMessage(), e);
      }
      host.log().info("sampling with bytecode hooks: " + e.getMessage());
      return bytecode().open(options, String.valueOf(e.getMessage()), beforeMain);
    }
  }

  private BytecodeSources bytecode() {
    if (bytecode == null) {
      directives.addOnce();
      // Only without the library does the search need class files to tell it the fields.
      bytecode =
          new BytecodeSources(
              host.hooks().allocations(),
              host.instrumentation(),
              instrumenter,
              host.library().isLoaded() ? null : host.catalog(),
              host.log());
    }
    return bytecode;
  }
}
