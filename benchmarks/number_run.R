# Usage: number_run.R Cubist|rpart TABLE. Prints the least of five fit times.
# The last column is the target. rpart cross-validates, in ten folds, unless told not to.
args <- commandArgs(trailingOnly = TRUE)
library(args[1], character.only = TRUE)
table <- read.csv(args[2], na.strings = "")
names(table) <- paste0("x", seq_along(table))
for (name in names(table)) {
  if (!is.numeric(table[[name]])) {  # Cubist's own reader trips over punctuation.
    table[[name]] <- factor(table[[name]])
    levels(table[[name]]) <- paste0("v", seq_along(levels(table[[name]])))
  }
}
last <- ncol(table)
fit <- switch(args[1],
  Cubist = function() cubist(table[-last], table[[last]]),
  rpart = function() {
    rpart(reformulate(".", names(table)[last]), table, cp = 0.0001, maxsurrogate = 0, maxcompete = 0)
  }
)
cat(min(replicate(5, system.time(fit())[["elapsed"]])), "\n")
