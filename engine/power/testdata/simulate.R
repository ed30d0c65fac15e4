# Prints the figures in simulate_test.go, from whole studies drawn and analysed in R.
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
x <- model.matrix(~group)
hat <- function(x) x %*% solve(crossprod(x), t(x))
# Box's approximation, on the whole matrices of participants, for a column of x and some contrasts.
box <- function(y, column, contrasts) {
  term <- hat(x) - hat(x[, -column, drop = FALSE])
  z <- y %*% contrasts
  own <- lapply(1:2, function(g) cov(z[group == g, , drop = FALSE]))
  all <- Reduce(`+`, lapply(1:2, function(g) kronecker(term %*% diag(as.numeric(group == g)), own[[g]])))
  noise <- sum(sapply(1:2, function(g) sum(diag(term)[group == g])^2 * sum(own[[g]]^2) / (sum(group == g) - 1)))
  expected <- sum(diag(all))
  pf(sum((term %*% z)^2) / expected, expected^2 / sum(all * t(all)), expected^2 / noise, lower.tail = FALSE)
}
times <- contr.poly(4)
print(rowMeans(replicate(studies, {
  y <- means + sds * (matrix(rnorm(80), 20) %*% root)
  c(box(y, 2, matrix(.5, 4)), box(y, 1, times), box(y, 2, times)) < .05
})))
