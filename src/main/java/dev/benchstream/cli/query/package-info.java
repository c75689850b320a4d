/**
 * The commands that show a server's state. Each prints one answer of the API, as text or as it
 * came.
 */
package dev.benchstream.cli.query;
