/**
 * A benchmark run that has ended: its workload, labels, figures and findings, and where each came
 * from. Selectors pick runs and series by these fields.
 */
package dev.benchstream.schemas.run;
