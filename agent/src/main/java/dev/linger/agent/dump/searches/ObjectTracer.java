package dev.linger.agent.dump.searches;

import dev.linger.agent.chains.Query;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.agent.sampling.Tracked;
import dev.linger.agent.sampling.WatchedObject;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import java.lang.ref.Reference;
import java.util.List;

/** Tells what holds one given object, and where it was allocated. For the dump thread. */
public final class ObjectTracer {
  private final Searcher searcher;

  public ObjectTracer(Searcher searcher) {
    this.searcher = searcher;
  }

  /** The lines of the object's path, and its stack if it was sampled. Either may be empty. */
  public List<List<String>> trace(
      Profile profile, Reference<?> reference, List<LocalProbes.Root> locals) {

    List<Tracked> samples = searcher.targets(profile);
    WatchedObject wanted = WatchedObject.of(reference.get());
    Query query =
        Query.pathTo(
            wanted, new Query.Locals(locals, profile.probes().roots(), (unreached, bytes) -> true));
    RootPath path =
        searcher
            .serve(
                Run.Trigger.REQUEST,
                () -> searcher.find(query, profile.options().cutoff(), Searcher.Levels.of(profile)))
            .pathToObject();
    return List.of(path == null ? List.of() : path.lines(), stackOf(wanted, samples));
  }

  private static List<String> stackOf(WatchedObject object, List<Tracked> samples) {
    for (Tracked sample : samples) {
      if (sample.follows(object)) {
        return sample.site().stack();
      }
    }
    return List.of();
  }
}
