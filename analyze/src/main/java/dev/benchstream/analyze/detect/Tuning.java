package dev.benchstream.analyze.detect;

/**
 * The model's parameters. They were set on real nightlies and on simulated fleets, and
 * docs/internals/detection.md has the scores and the command that gives them. A change here must
 * raise the method's number in {@code Policy.fingerprint}.
 */
public record Tuning(History history, Scatter noise, Weights weights, Bars bars, Nodes nodes) {

  private static final Tuning USED =
      new Tuning(
          new History(
              /* warmUp= */ 5,
              /* baseline= */ 60,
              /* recent= */ 6,
              /* wander= */ 0.9,
              /* longestStretch= */ 30,
              /* leastLevel= */ 3,
              /* forNoise= */ 20),
          new Scatter(
              /* least= */ 0.001,
              /* priorBuilds= */ 6,
              /* doubtBuilds= */ 3,
              /* groupPrior= */ 0.8,
              /* core= */ 2.7,
              /* blur= */ 0.2,
              /* freakRun= */ 0.08,
              /* freakJob= */ 0.05),
          new Weights(
              /* commonSize= */ 3.3,
              /* erratic= */ 0.1,
              /* carryOver= */ 0.6,
              /* baselineDoubt= */ 1.3,
              /* promptBuilds= */ 5,
              /* lateness= */ 1.5,
              /* worthWeighing= */ 1.8,
              /* habit= */ 0.1,
              /* takenOver= */ 0.8,
              /* modeLead= */ 1.5,
              /* noisyBuilds= */ 8),
          new Bars(
              /* confirm= */ 5.25,
              /* trial= */ 2.6,
              /* earlyTrial= */ 0.8,
              /* suspect= */ 3,
              /* rerun= */ 1,
              /* back= */ 4,
              /* twoRuns= */ 1.5,
              /* gain= */ 1.5,
              /* spiky= */ 1,

              /* young= */ 0.6,
              /* youngBuilds= */ 13,
              /* witness= */ 2.5,
              /* mostWitnesses= */ 4,
              /* witnessedEffects= */ 1.5,
              /* collapseLoss= */ 0.17,
              /* collapseOnNodes= */ 0.1,
              /* collapse= */ 4.3,
              /* collapseWitnesses= */ 0.3,
              /* collapseWitness= */ 1.5,
              /* sickest= */ 0.52,
              /* unheardOfNoises= */ 8,
              /* reach= */ 0.5,
              /* sameNode= */ 0.5,
              /* clear= */ 2.5),
          new Nodes(
              /* days= */ 60,
              /* nearDays= */ 14,
              /* neighbours= */ 4,
              /* priorSpread= */ 0.02,
              /* priorPairs= */ 3,
              /* leastSlow= */ 0.03,
              /* worthFitting= */ 0.022,
              /* unevenness= */ 0.25,
              /* sensitivityDoubt= */ 0.4));

  public static final History HISTORY = USED.history;
  public static final Scatter NOISE = USED.noise;
  public static final Weights WEIGHTS = USED.weights;
  public static final Bars BARS = USED.bars;
  public static final Nodes NODES = USED.nodes;

  /**
   * How many builds count.
   *
   * @param warmUp fewer give no idea of the noise
   * @param baseline the most that a level rests on
   * @param recent a real sweep's level moves often and by little, so its last few may serve better
   * @param wander they must miss the next build by less than this share of what the long level
   *     does, or a spell in a fast mode would pass for the level
   * @param longestStretch the furthest back that an onset is sought, which lets drift add up
   * @param leastLevel a lone series' level of fewer may be a fluke; one fewer does with company
   * @param forNoise a noise that is known from fewer often seems to grow
   */
  public record History(
      int warmUp,
      int baseline,
      int recent,
      double wander,
      int longestStretch,
      int leastLevel,
      int forNoise) {}

  /**
   * How builds stray from their level.
   *
   * @param least no benchmark is steadier, however often it repeats a value
   * @param priorBuilds what the figure's usual noise is worth against the series' own
   * @param doubtBuilds a noise that is known from n builds has 1 + this / n times its variance
   * @param groupPrior a group is this much quieter than one point, until it has shown otherwise
   * @param core builds beyond this many deviations get bells of their own
   * @param blur those are wider by this share of their distance, as no bad night repeats exactly
   * @param freakRun the share of freaks among single runs, which can stall by themselves
   * @param freakJob that among jobs, which takes a sick node
   */
  public record Scatter(
      double least,
      double priorBuilds,
      double doubtBuilds,
      double groupPrior,
      double core,
      double blur,
      double freakRun,
      double freakJob) {}

  /**
   * How evidence is counted.
   *
   * @param commonSize moves of up to this many prior noises are equally plausible, larger ones less
   * @param erratic the share of losses after which no one level explains the builds
   * @param carryOver how much of a build's noise its neighbours repeat
   * @param baselineDoubt a median has this many times the variance of a mean
   * @param promptBuilds longer stretches offer many flukes, and little that a short one would not
   * @param lateness what those pay, times the logarithm of how much longer they are
   * @param worthWeighing a move within this many standard errors is passed over, to save time
   * @param habit slow builds that are this common are the test's way, and ask for no rerun
   * @param takenOver the share of the builds that a slow mode has once it has taken over
   * @param modeLead a loss that fits a known slow mode within this much is told as that mode
   * @param noisyBuilds fewer cannot show that noise has grown
   */
  public record Weights(
      double commonSize,
      double erratic,
      double carryOver,
      double baselineDoubt,
      int promptBuilds,
      double lateness,
      double worthWeighing,
      double habit,
      double takenOver,
      double modeLead,
      int noisyBuilds) {}

  /**
   * How much evidence it takes, as logarithms of odds.
   *
   * @param confirm for a change on the branch, which is sought at every build
   * @param trial for a proposed change, whose onset is known
   * @param earlyTrial more for each build that it has short of five, since a rerun is cheap
   * @param suspect for asking for a rerun on the branch, whose next build comes anyway
   * @param rerun for that in a trial, where a pass is final
   * @param back for a return to a level that is known
   * @param twoRuns more for two builds of one series, since two sick ones in a row do occur
   * @param gain more for a gain: nobody waits for it, and a false one makes the return an alert
   * @param spiky more for a figure that one stall can move far
   * @param young less while there is little history, which a missed loss would soon become
   * @param youngBuilds how little that is
   * @param witness less for points that have shown little in common, times the logarithm of how
   *     many witnesses that makes them
   * @param mostWitnesses no sweep is worth more, since its points share at least their night
   * @param witnessedEffects it counts from this many minimum effects, which one slow night seldom
   *     gives
   * @param collapseLoss a sweep's loss from which a night's delay costs more than a false message
   * @param collapseOnNodes the same for a sweep on several nodes, which one sick node cannot give
   * @param collapse for such a loss, where the points share nearly all their noise
   * @param collapseWitnesses from this many witnesses on, it takes less
   * @param collapseWitness how much less, as for {@code witness}
   * @param sickest a sick node seldom loses more, so in a trial one run that does is enough
   * @param unheardOfNoises that loss must also be this many times the noise
   * @param reach the chance that a commit which slows one sweep slows another
   * @param sameNode the weight of another sweep that may have run on the same node
   * @param clear how many times its noise one series must be off to be plainly so
   */
  public record Bars(
      double confirm,
      double trial,
      double earlyTrial,
      double suspect,
      double rerun,
      double back,
      double twoRuns,
      double gain,
      double spiky,
      double young,
      int youngBuilds,
      double witness,
      double mostWitnesses,
      double witnessedEffects,
      double collapseLoss,
      double collapseOnNodes,
      double collapse,
      double collapseWitnesses,
      double collapseWitness,
      double sickest,
      double unheardOfNoises,
      double reach,
      double sameNode,
      double clear) {}

  /**
   * How nodes' offsets are learned.
   *
   * @param days a pool is fitted to the jobs of this many
   * @param nearDays jobs that are further apart are not held against each other
   * @param neighbours a job is held against this many, so that one sick job is outvoted
   * @param priorSpread how much nodes differ, until a pool has shown its own
   * @param priorPairs what that is worth, in pairs of jobs on one node
   * @param leastSlow a node that has lost less is not worth a message
   * @param worthFitting jobs that have lost less at a rough look are passed over, to save time
   * @param unevenness a slow node slows some work more than other, by this share of its loss
   * @param sensitivityDoubt how much figures differ in the share of an offset that they show
   */
  public record Nodes(
      int days,
      int nearDays,
      int neighbours,
      double priorSpread,
      double priorPairs,
      double leastSlow,
      double worthFitting,
      double unevenness,
      double sensitivityDoubt) {}
}
