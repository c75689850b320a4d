/**
 * How commands call a server: its JSON routes and its event stream. Every failure is an error that
 * names the server and the cause.
 */
package dev.benchstream.client;
