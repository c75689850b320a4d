/**
 * A local repository, through the {@code git} command: commits, ranges and temporary work trees.
 */
package dev.benchstream.git;
