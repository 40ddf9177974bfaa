# Usage: c50_run.R tree|rules TRAIN TEST REPEATS. Prints the fit time, rows right and conditions.
# The time is C5.0's own, which leaves out R's work. It counts in tenths of a second, so where it
# reads 0.0 the whole call is timed instead.
library(C50)
args <- commandArgs(trailingOnly = TRUE)
train <- read.csv(args[2], na.strings = "", colClasses = c(class = "character"))
test <- read.csv(args[3], na.strings = "", colClasses = c(class = "character"))
for (name in names(train)) {
  if (!is.numeric(train[[name]])) {
    values <- unique(c(train[[name]], test[[name]]))
    values <- c(values[!is.na(values)], if (length(values) < 2) "unused")  # C5.0 wants two.
    labels <- paste0("v", seq_along(values))
    train[[name]] <- factor(train[[name]], values, labels)
    test[[name]] <- factor(test[[name]], values, labels)
  }
}
rules <- args[1] == "rules"
best <- Inf
for (round in seq_len(as.integer(args[4]))) {
  whole <- system.time(
    model <- C5.0(train[, -ncol(train)], train$class, rules = rules, control = C5.0Control(subset = rules))
  )[["elapsed"]]
  own <- as.numeric(sub(".*Time: ([0-9.]+) secs.*", "\\1", model$output))
  best <- min(best, if (own >= 0.1) own else whole)
}
conditions <- regmatches(model$rules, gregexpr('(?<=conds=")[0-9]+', model$rules, perl = TRUE))
right <- sum(predict(model, test[, -ncol(test)]) == test$class)
cat(best, right, sum(as.integer(unlist(conditions))), "\n")
