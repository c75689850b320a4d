/**
 * Runs that a server wants made, and the workers that make them. A job is data: a commit and some
 * series' fields, and never a command.
 */
package dev.benchstream.schemas.job;
