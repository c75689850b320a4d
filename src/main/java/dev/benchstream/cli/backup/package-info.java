/** The commands that back a server up, and restore it. */
package dev.benchstream.cli.backup;
