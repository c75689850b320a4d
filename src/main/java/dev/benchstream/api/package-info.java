/**
 * The HTTP API. Each resource has a folder below, a line in {@code Routes} and entries in {@code
 * openapi.yaml}.
 */
package dev.benchstream.api;
