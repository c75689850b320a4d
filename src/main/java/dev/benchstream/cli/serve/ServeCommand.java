package dev.benchstream.cli.serve;

import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.server.Server;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description =
        "Run the pipeline, the API and the dashboard, on an embedded broker unless --kafka is given.",
    sortOptions = false)
public final class ServeCommand implements Subcommand {
  @Mixin private ServeOptions options;

  @Override
  public int run(Terminal terminal) throws InterruptedException {
    Server server = Server.start(options.settings(terminal));
    Shutdown.onSignal(server::close);
    terminal.out().println("benchstream is at " + server.url() + ", with " + server.kafka());
    return Shutdown.await();
  }
}
