# Prints the figure in topics_test.go: 24 participants do four topics with each of two systems. Needs lmerTest.
set.seed(1)
d <- expand.grid(topic = 1:8, participant = 1:24)
d$system <- (d$participant + (d$topic > 4)) %% 2
d[] <- lapply(d, factor)
effect <- function(variance, level) rnorm(nlevels(level), 0, sqrt(variance))[level]
print(mean(replicate(1000, {
  d$y <- with(d, .5 * (system == 1) + effect(.5, participant) + effect(.5, topic) +
    effect(.05, participant:system) + effect(.05, topic:system) + rnorm(192))
  fit <- suppressWarnings(suppressMessages(lmerTest::lmer(
    y ~ system + (1 | participant) + (1 | topic) + (1 | participant:system) + (1 | topic:system), d)))
  anova(fit)[["Pr(>F)"]] < .05
})))
