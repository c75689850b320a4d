/**
 * What travels while a run arrives: raw records, its start, requests and finish, rolling windows,
 * and what could not be read. None of it is kept for ever.
 */
package dev.benchstream.schemas.event;
