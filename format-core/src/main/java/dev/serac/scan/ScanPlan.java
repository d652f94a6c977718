package dev.serac.scan;

import java.util.List;

/** The files that a scan must read, in the order of the manifest list and then of the entries. */
public record ScanPlan(List<ScanFile> files, ScanCounts counts) {}
