package dev.benchstream.config;

import dev.benchstream.alert.AlertSettings;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.analyze.owner.Owner;
import dev.benchstream.analyze.owner.SeriesLabels;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.job.JobSettings;
import dev.benchstream.kafka.TopicSettings;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.YamlFile;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one optional YAML file that {@code --config} names. Every section may be left out. */
public record Config(
    TopicSettings topics,
    AlertSettings alerts,
    Policy policy,
    Links links,
    JobSettings jobs,
    List<Owner> owners) {

  public Config(
      @Nullable TopicSettings topics,
      @Nullable AlertSettings alerts,
      @Nullable Policy policy,
      @Nullable Links links,
      @Nullable JobSettings jobs,
      @Nullable List<Owner> owners) {
    this.jobs = jobs == null ? JobSettings.DEFAULTS : jobs;
    this.links = links == null ? Links.NONE : links;
    this.topics = topics == null ? TopicSettings.DEFAULTS : topics;
    this.alerts = alerts == null ? AlertSettings.DEFAULTS : alerts;
    this.policy = policy == null ? Policy.DEFAULT : policy;
    for (Owner owner : Objects.requireNonNullElse(owners, List.<Owner>of())) {
      if (owner == null) {
        throw new UserError("an entry of owners is empty");
      }
      SeriesLabels.checkSelector(
          "owners, team " + Text.quote(owner.team()), owner.match(), this.policy);
    }
    this.owners = owners == null ? List.of() : List.copyOf(owners);
  }

  /** The defaults, when no file is given. */
  public static Config load(@Nullable Path file) {
    return file == null
        ? new Config(null, null, null, null, null, null)
        : YamlFile.read(file, Config.class);
  }

  /** With one more alert channel. */
  public Config withWebhook(URI url) {
    return new Config(topics, alerts.withWebhook(url), policy, links, jobs, owners);
  }
}
