/**
 * What people decide about losses, runs, series and nodes. A decision is never edited, only
 * revoked.
 */
package dev.benchstream.schemas.decision;
