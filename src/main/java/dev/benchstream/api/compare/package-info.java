/** The route that holds two selections of stored runs against each other. */
package dev.benchstream.api.compare;
