/** Who a series or a problem belongs to: teams, assignees and tickets. None of it is identity. */
package dev.benchstream.analyze.owner;
