package dev.serac.maintain.compact;

import dev.serac.manifest.ContentFile;
import dev.serac.scan.ScanFile;
import java.util.List;

/**
 * One group's new files, and those that they replace.
 *
 * @param sources the data files concerned, as they were read
 */
record Replacement(List<ScanFile> sources, List<ContentFile> removed, List<ContentFile> added) {}
