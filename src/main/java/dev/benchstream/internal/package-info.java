/**
 * What several of the application's packages share, and that depends on none of them. Not a public
 * API.
 */
package dev.benchstream.internal;
