/**
 * Routes that record and list decisions. A request is checked against the catalog, and becomes one
 * decision for each series that it reaches.
 */
package dev.benchstream.api.decision;
