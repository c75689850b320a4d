/**
 * Routes for jobs: those with which people see, start and cancel them, and those that workers call.
 */
package dev.benchstream.api.job;
