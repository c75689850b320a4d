/**
 * The commands about waivers that a team keeps in a file, and about skip lists that become such
 * files.
 */
package dev.benchstream.cli.waiver;
