package dev.linger.agent.operation;

/** Continues sampling after a {@link Suspend}. */
public record Resume() implements Operation<Boolean> {
  @Override
  public Boolean run(Safepoint safepoint) {
    safepoint.profile().ifPresent(profile -> profile.suspend(false));
    return true;
  }
}
