/** The route that gives a model's curves and its capacity under SLOs. */
package dev.benchstream.api.sweep;
