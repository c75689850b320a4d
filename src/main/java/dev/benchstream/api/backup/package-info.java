/** The route that streams a backup. */
package dev.benchstream.api.backup;
