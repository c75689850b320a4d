/** Routes for a series and its history, and for the fleet's table of workloads by clusters. */
package dev.benchstream.api.series;
