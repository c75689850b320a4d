/** What the pipeline needs of the catalog beyond its released classes. Not a public API. */
package dev.benchstream.catalog.internal;
