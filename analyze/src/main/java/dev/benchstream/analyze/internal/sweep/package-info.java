/**
 * What the judge shares with the server and the commands: sweeps, builds, and the stores that it
 * reads. It is no API, and may change in any release.
 */
package dev.benchstream.analyze.internal.sweep;
