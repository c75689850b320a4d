/**
 * The history topics, folded into SQLite tables that can be queried. It is disposable: deleted or
 * damaged, it is rebuilt from the log.
 */
package dev.benchstream.catalog;
