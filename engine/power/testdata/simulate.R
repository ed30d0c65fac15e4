# Prints the figures in simulate_test.go, from whole studies drawn and analysed in R. Needs car.
set.seed(1)
studies <- 20000

group <- rep(1:3, c(12, 20, 6))
print(mean(replicate(studies,
  oneway.test(rnorm(38, c(0, .5, 1.5)[group], c(1, 1, 2)[group]) ~ factor(group))$p.value < .05)))

options(contrasts = c("contr.sum", "contr.poly"))
group <- factor(rep(1:2, c(6, 14)))
means <- rbind(c(0, 0, .3, .2), c(0, .5, 1, 1.6))[group, ]
sds <- rbind(c(1, 1, 1.5, 3), c(1, 1, 1, 2))[group, ]
root <- chol(.6 + .4 * diag(4))
times <- data.frame(time = factor(1:4))
print(rowMeans(replicate(studies, {
  y <- means + sds * (matrix(rnorm(80), 20) %*% root)
  fit <- car::Anova(lm(y ~ group), idata = times, idesign = ~time, type = 3)
  tests <- suppressWarnings(summary(fit, multivariate = FALSE))
  c(tests$univariate.tests["group", "Pr(>F)"], tests$pval.adjustments[, "Pr(>F[GG])"]) < .05
})))
