/** Routes that judge runs or files against the stored history, and store nothing. */
package dev.benchstream.api.gate;
