package dev.linger.analyzer.format;

import dev.linger.events.Category;
import dev.linger.events.Suspect;

/** One sentence for each category: what is wrong, and what usually mends it. */
final class Advice {
  private Advice() {}

  static String on(Suspect suspect) {
    return switch (suspect.loaders() > 0 ? Category.CLASS_LOADER : suspect.site().category()) {
      case HEAP ->
          suspect.holder().isEmpty()
              ? "Objects are made here and stay reachable; find what stores them, and remove them or bound it."
              : "The holder gains objects and does not let go; remove them when done, reuse their keys, or bound it.";
      case CLASS_LOADER ->
          "Old class loaders stay reachable; on undeploy, unregister what this path leads to.";
      case CLASSES ->
          "Classes are defined here again and again; define each once and reuse it, or use a loader that can go.";
      case DIRECT_BUFFER ->
          "Direct buffers are taken here and stay reachable; drop them when done, or reuse a fixed pool.";
      case UNSAFE ->
          "Memory is allocated here and never freed; call freeMemory on every path, also after an exception.";
      case ARENA ->
          "Memory is allocated here in an arena that stays open; close it, as with try-with-resources.";
      case ZLIB ->
          "An Inflater or Deflater is made here and never ended; call end(), or close its stream.";
      case NETTY_BUFFER ->
          "A buffer is taken here and never released; call release() where it is last used.";
      case NETTY_POOL ->
          "Netty's pools keep growing; share one allocator instead of making new ones.";
      case MAPPED_FILE ->
          "A file is mapped here and stays mapped; drop the buffer or close its arena when done.";
      case THREAD_STACK ->
          "Threads are started here and never end; shut down their executor, or share one.";
      case MALLOC ->
          "A native library allocates for this call and is never told to free; close the object that it returns.";
      case DESCRIPTOR ->
          "A file or socket is opened here and never closed; close it, as with try-with-resources.";
      case EXTERNAL, OTHER ->
          "Memory is taken here and never given back; free it when its work is done.";
    };
  }
}
