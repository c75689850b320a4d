/**
 * Routes about the server itself: health, metrics, the API's description, and the dashboard's
 * files.
 */
package dev.benchstream.api.operation;
