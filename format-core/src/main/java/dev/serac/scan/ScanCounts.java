package dev.serac.scan;

import java.io.Serializable;

/** How much planning read and skipped. Skipped files include those of skipped manifests. */
public record ScanCounts(
    long manifestsRead, long manifestsSkipped, long filesSkipped, long deleteFilesSkipped)
    implements Serializable {}
