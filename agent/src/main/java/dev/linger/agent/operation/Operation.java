package dev.linger.agent.operation;

/** Work that needs the sampler to itself. */
public interface Operation<T> {
  T run(Safepoint safepoint);
}
