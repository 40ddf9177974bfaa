# Usage: cubist_run.R TABLE. Prints the least of three fit times. The last column is the target.
library(Cubist)
table <- read.csv(commandArgs(trailingOnly = TRUE)[1], na.strings = "")
names(table) <- paste0("x", seq_along(table))
for (name in names(table)) {
  if (!is.numeric(table[[name]])) {  # Cubist's own reader trips over punctuation.
    table[[name]] <- factor(table[[name]])
    levels(table[[name]]) <- paste0("v", seq_along(levels(table[[name]])))
  }
}
last <- ncol(table)
cat(min(replicate(3, system.time(cubist(table[-last], table[[last]]))[["elapsed"]])), "\n")
