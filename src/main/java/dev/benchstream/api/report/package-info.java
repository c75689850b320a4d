/**
 * The route that writes up a week, or any other time up to now: what happened, and what needs
 * someone.
 */
package dev.benchstream.api.report;
