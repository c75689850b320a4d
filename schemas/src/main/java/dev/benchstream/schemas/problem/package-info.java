/**
 * What got worse, and who has been told. A loss holds the state; an incident is one series' losses,
 * and a problem is one change's.
 */
package dev.benchstream.schemas.problem;
