/**
 * What keeps callers from exhausting a server: its heap is divided in advance, lists come in pages,
 * and a call that does not fit is asked to come again.
 */
package dev.benchstream.limit;
