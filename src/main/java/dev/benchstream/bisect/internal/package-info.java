/**
 * What {@code bisect} and {@code --git} need of the machine: the git repository, and the folder in
 * which a search keeps its runs. The search itself is in {@code analyze}. Not public API.
 */
package dev.benchstream.bisect.internal;
