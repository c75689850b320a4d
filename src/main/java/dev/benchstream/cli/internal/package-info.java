/** What the groups of commands share. */
package dev.benchstream.cli.internal;
