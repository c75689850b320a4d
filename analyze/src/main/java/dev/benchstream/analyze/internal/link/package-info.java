/** Addresses of commits, ranges, CI jobs and tickets, made from the settings' templates. */
package dev.benchstream.analyze.internal.link;
