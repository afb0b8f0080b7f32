package dev.linger.agent.operation;

import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.host.Log;
import dev.linger.agent.host.NativeLibrary;
import dev.linger.agent.host.RoomGauge;
import dev.linger.agent.host.Worker;
import dev.linger.agent.instrument.ClassCatalog;
import dev.linger.hook.Hook;
import java.lang.instrument.Instrumentation;
import java.util.function.Supplier;

/** What stays the same from one start to the next. */
public record EngineContext(
    Instrumentation instrumentation,
    Hook.Control hooks,
    NativeLibrary library,
    ClassCatalog catalog,
    Supplier<JvmGauges> gauges,
    Supplier<Worker> nativeWorker,
    VmThread vmThread,
    RoomGauge room,
    Log log) {}
