# Invents the studies in studies.csv and writes lmerTest's answers to lmertest.csv.
# Run it in this folder: Rscript lmertest.R
suppressMessages(library(lmerTest))
options(contrasts = c("contr.sum", "contr.poly"))
set.seed(8)

# sd is of participant, topic, participant x system and topic x system.
invent <- function(participants, topics, systems, sd, keep = 1, offset = 0) {
  d <- expand.grid(topic = seq_len(topics), participant = seq_len(participants))
  d$system <- (d$participant + d$topic) %% systems + 1
  d$group <- (d$participant - 1) %/% systems %% 2 + 1
  d$x <- round(rnorm(nrow(d)), 1)
  draw <- function(level, sd) rnorm(max(level), 0, sd)[level]
  d$y <- round(offset + 0.3 * d$system + 0.2 * d$x + rnorm(nrow(d)) + draw(d$participant, sd[1]) + draw(d$topic, sd[2]) +
    draw(d$participant * systems + d$system, sd[3]) + draw(d$topic * systems + d$system, sd[4]), 2)
  d[runif(nrow(d)) < keep, ]
}
dropouts <- function(d) d[!(d$participant %% 4 == 0 & d$system > 1) & !(d$participant == 3 & d$topic > 2), ]
between <- function(d) transform(d, system = participant %% 2 + 1)

crossed <- "(1|participant) + (1|topic) + (1|participant:system) + (1|topic:system)"
studies <- list(
  balanced = list(invent(16, 8, 2, c(1, 1, .7, .7)), "system", crossed),
  unbalanced = list(invent(15, 9, 3, c(1, .8, .7, .6), keep = .8), "system", crossed),
  boundary = list(invent(12, 8, 2, c(1, .7, 0, 0), keep = .9), "system", crossed),
  noise = list(invent(10, 6, 2, c(0, 0, 0, 0)), "system", crossed),
  dropouts = list(dropouts(invent(18, 9, 3, c(1, 1, .6, .6))), "system * group + x", crossed),
  many_topics = list(invent(4, 30, 2, c(1, 1, .6, .6), keep = .9), "system", crossed),
  large_variances = list(invent(12, 8, 2, c(100, 30, 3, 1), keep = .9, offset = 1e4), "system", crossed),
  between = list(between(invent(14, 6, 2, c(1, 1, 0, .5), keep = .9)), "system", "(1|participant) + (1|topic) + (1|topic:system)"),
  repeated = list(invent(20, 3, 3, c(1.5, 0, 0, 0), keep = .85), "system * group", "(1|participant)"),
  nested = list(invent(16, 6, 3, c(1, 0, .8, 0), keep = .85), "system + x", "(1|participant) + (1|participant:system)")
)

answer <- function(name) {
  d <- studies[[name]][[1]]
  for (column in c("participant", "topic", "system", "group")) d[[column]] <- factor(d[[column]])
  # The tolerances are tighter than the default, whose estimates have about four digits.
  control <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10), check.conv.singular = "ignore")
  fit <- lmer(as.formula(paste("y ~", studies[[name]][[2]], "+", studies[[name]][[3]])), d, control = control)
  tests <- anova(fit)
  variances <- as.data.frame(VarCorr(fit))
  mean <- contest1D(fit, replace(0 * fixef(fit), 1:2, 1)) # the first system's marginal mean
  rows <- function(what, of, value) data.frame(study = name, what, of, value = signif(value, 9))
  rbind(
    rows("F", rownames(tests), tests$`F value`), rows("df", rownames(tests), tests$DenDF), rows("p", rownames(tests), tests$`Pr(>F)`),
    rows("variance", variances$grp, round(variances$vcov, 9)), rows("criterion", "model", REMLcrit(fit)),
    rows("mean", c("value", "se", "df"), unlist(mean[1:3])), rows("residual", c("first", "last"), resid(fit)[c(1, nrow(d))])
  )
}
save <- function(f, file) write.csv(do.call(rbind, lapply(names(studies), f)), file, row.names = FALSE, quote = FALSE)
save(function(name) cbind(study = name, studies[[name]][[1]]), "studies.csv")
save(answer, "lmertest.csv")
