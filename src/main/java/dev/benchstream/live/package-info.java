/**
 * Publishes runs while a benchmark writes them: starts the command, polls its folder, and sends new
 * lines. It also says what the command and its job reveal about those runs.
 */
package dev.benchstream.live;
