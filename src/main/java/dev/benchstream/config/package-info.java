/** The one settings file. Each of its sections is a record of the package that it concerns. */
package dev.benchstream.config;
