package dev.linger.agent.entry;

import dev.linger.NativeMemory;
import dev.linger.Options;
import dev.linger.agent.offheap.NativeTracker;
import dev.linger.agent.offheap.intake.NativeIntake;
import dev.linger.agent.operation.Profile;
import dev.linger.events.heap.walk.Questions;
import dev.linger.hook.Hook;
import dev.linger.hook.HookNative;
import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;

/** Turns the commands of the API and of attach, which carry JDK types only, into calls. */
final class Commands implements BiFunction<String, Object[], Object> {
  private final Engine engine;
  private final AtomicBoolean registered = new AtomicBoolean();

  private Commands(Engine engine) {
    this.engine = engine;
  }

  static BiFunction<String, Object[], Object> connect(
      Instrumentation instrumentation, Options options, boolean attached) {
    Hook.Control hooks = Hook.takeControl();
    HookNative.freeing(0);
    Engine engine = new Engine(instrumentation, hooks, options, attached);
    Commands commands = new Commands(engine);

    hooks.connect(engine, commands);
    commands.offerJmx(options);
    engine.launch(attached);
    return commands;
  }

  private void offerJmx(Options options) {
    if (options.jmx() && !registered.getAndSet(true)) {
      ProfilerBean.registerLater(this);
    }
  }

  @Override
  public Object apply(String command, Object[] arguments) {
    return switch (command) {
      case "start" -> start(Options.parse((String) arguments[0]));
      case "stop" -> engine.stop();
      case "suspend" -> engine.suspend();
      case "resume" -> engine.resume();
      case "isRunning" -> engine.profile().filter(profile -> !profile.isSuspended()).isPresent();
      case "isSuspended" -> engine.profile().filter(Profile::isSuspended).isPresent();
      case "summary" -> engine.summary();
      case "status" -> engine.status();
      case "file" ->
          engine.file().orElseThrow(() -> new IllegalStateException("Linger is stopped"));
      case "emit" -> engine.dumps().emit((Duration) arguments[0], (Boolean) arguments[1]);
      case "dump" ->
          engine.dumps().dump((Path) arguments[0], optionsIn(arguments), Questions.USUAL);
      case "heap" ->
          engine
              .dumps()
              .heap(
                  (Path) arguments[0],
                  engine.defaults(),
                  optionsIn(arguments),
                  Questions.asked((String) arguments[2], (Integer) arguments[3]));
      case "isUnused" -> engine.isUnused();
      case "forgetOptions" -> engine.forgetOptions();
      case "trace" -> engine.dumps().trace((Reference<?>) arguments[0]);
      case "native.query" ->
          engine
              .profile()
              .map(profile -> query(profile, (String) arguments[0], (String) arguments[1]))
              .orElse("");
      case "native.level" -> {
        tracker()
            .ifPresent(
                tracker -> tracker.lowerLevel(Options.NativeLevel.valueOf((String) arguments[0])));
        yield true;
      }
      default -> {
        // No JDK frame may come between the engine's own, or the stack would pass for the
        // profiler's.
        NativeTracker tracker = tracker().orElse(null);
        yield tracker == null || tracker.reason().isPresent()
            ? false
            : report(tracker.intake(), command, arguments);
      }
    };
  }

  private static Options optionsIn(Object[] arguments) {
    return Options.parse(arguments.length > 1 ? (String) arguments[1] : "");
  }

  private boolean start(Options options) {
    offerJmx(options);

    return engine.start(options);
  }

  private Optional<NativeTracker> tracker() {
    return engine.profile().flatMap(Profile::tracker);
  }

  private static String query(Profile profile, String query, String scale) {
    return profile
        .queries()
        .orElseThrow(() -> new IllegalStateException("native tracking is off: native=off"))
        .answer(query, NativeMemory.Scale.valueOf(scale.toUpperCase(Locale.ROOT)));
  }

  private static Object report(NativeIntake intake, String command, Object[] arguments) {
    try {
      switch (command) {
        case "native.allocated" ->
            intake.allocatedExternally(
                (Long) arguments[0], (Long) arguments[1], (String) arguments[2]);
        case "native.freeing" -> intake.freeing((Long) arguments[0]);
        case "native.reserved" -> intake.reserved((Long) arguments[0], (Long) arguments[1]);
        case "native.label" -> intake.labelled((Long) arguments[0], (String) arguments[1]);
        case "native.committed" -> intake.committed((Long) arguments[0], (Long) arguments[1]);
        case "native.confirm" ->
            intake.confirm(arguments[0], (Long) arguments[1], (Long) arguments[2]);
        case "native.abort" -> intake.abort(arguments[0]);
        case "native.reallocating" -> {
          return intake.reallocating((Long) arguments[0]);
        }
        case "native.uncommitting" -> {
          return intake.uncommitting((Long) arguments[0], (Long) arguments[1]);
        }
        case "native.releasing" -> {
          return intake.releasing((Long) arguments[0], (Long) arguments[1]);
        }
        default -> throw new IllegalArgumentException("unknown command '" + command + "'");
      }
    } catch (IllegalStateException | VirtualMachineError e) {
      intake.failed(e);
    }
    return true;
  }
}
