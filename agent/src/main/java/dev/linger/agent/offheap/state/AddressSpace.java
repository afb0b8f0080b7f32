package dev.linger.agent.offheap.state;

import dev.linger.agent.offheap.intake.NativeSample;
import dev.linger.agent.offheap.intake.Owner;
import dev.linger.agent.offheap.intake.RecordDetail;
import dev.linger.agent.sampling.Sites;
import dev.linger.events.Category;
import dev.linger.events.Site;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/** A region map, and the samples that stand on its committed bytes. */
final class AddressSpace {
  private final RegionMap map = new RegionMap();
  private final NativeSamples samples;
  private final NavigableMap<Long, NativeSample> sampled;
  private final Sites sites;

  AddressSpace(NativeSamples samples, Sites sites) {
    this.samples = samples;
    this.sampled = samples.newIndex();
    this.sites = sites;
  }

  RegionMap map() {
    return map;
  }

  NavigableMap<Long, NativeSample> sampled() {
    return sampled;
  }

  /** Reserves a range, and commits it if it is a file or a stack. */
  void reserve(long start, long size, Category category, RecordDetail note) {
    Site site = sites.decode(category, note.label(), note.trace());
    forget(start, size);
    map.reserve(start, start + size, site);
    if (category.isVirtual()) {
      commit(start, size, site, note);
    }
  }

  void commit(long start, long size, RecordDetail note) {
    commit(start, size, sites.decode(Category.EXTERNAL, note.label(), note.trace()), note);
  }

  private void commit(long start, long size, Site site, RecordDetail note) {
    NativeSample sample = note.sample();
    RegionMap.Region region = map.at(note.point());
    if (sample != null && region != null && !map.isCommitted(note.point())) {
      sample.relabel(region.site().category(), region.site().type());
      sampled.put(note.point(), sample);
      samples.add(sample, note.owner());
    }
    map.commit(start, start + size, site);
  }

  void label(long address, String label) {
    map.label(address, label);
    samplesAround(address).forEach(sample -> sample.relabel(sample.category(), label));
  }

  void own(long address, Owner owner) {
    samplesAround(address).forEach(sample -> sample.ownedBy(owner));
  }

  private Collection<NativeSample> samplesAround(long address) {
    RegionMap.Region region = map.at(address);
    return region == null ? List.of() : sampled.subMap(region.start(), region.end()).values();
  }

  void uncommit(long start, long size) {
    forget(start, size);
    map.uncommit(start, start + size);
  }

  void release(long start, long size) {
    forget(start, size);
    map.release(start, start + size);
  }

  private void forget(long start, long size) {
    if (start < start + size) {
      Map<Long, NativeSample> inside = sampled.subMap(start, start + size);
      inside.values().forEach(samples::freed);
      inside.clear();
    }
  }
}
