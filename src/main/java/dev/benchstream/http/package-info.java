/**
 * Reactor Netty, with what every route shares: routing, access checks, limits on bodies and error
 * replies. It knows nothing of what the routes do.
 */
package dev.benchstream.http;
