# Writes r_values.json: what R gives for a spread of models on the bundled samples.
# Run from the project's root; it needs the packages car, jsonlite, lmtest and sandwich.
suppressMessages({ library(splines); library(car); library(lmtest); library(sandwich) })

cases <- list(
  c("cars", "dist ~ speed"), c("cars", "dist ~ 1"), c("cars", "dist ~ 0 + speed"),
  c("cars", "sqrt(dist) ~ poly(speed, 3)"), c("cars", "dist ~ poly(speed, 3, raw = TRUE)"),
  c("cars", "dist ~ I(speed^2) + speed"), c("cars", "dist ~ ns(speed, 4)"),
  c("cars", "dist ~ ns(speed, df = 1)"), c("cars", "dist ~ speed", "1/speed^2"),
  c("cars", "dist ~ sin(2 * pi * speed/30) + cos(2 * pi * speed/30)"),
  c("cars", "1/dist ~ log2(speed) + abs(speed - 15) + exp(-speed/10)"),
  c("trees", "log(Volume) ~ log(Girth) + log10(Height)", "Height"),
  c("trees", "scale(Volume) ~ scale(Girth) * scale(Height)"),
  c("trees", "Volume ~ I(Girth^2 * Height) + I(scale(Height)^2)"),
  c("trees", "Volume ~ poly(Girth, 2):Height"),
  c("stackloss", "stack_loss ~ .^2 - air_flow:acid_concentration"),
  c("stackloss", "stack_loss ~ (air_flow + water_temperature + acid_concentration)^3"),
  c("penguins", "body_mass_g ~ ."), c("penguins", "body_mass_g ~ species * sex * bill_depth_mm"),
  c("penguins", "body_mass_g ~ species/bill_length_mm"), c("penguins", "body_mass_g ~ species:sex"),
  c("penguins", "body_mass_g ~ sex + species:sex + bill_depth_mm:year"),
  c("penguins", "body_mass_g ~ bill_depth_mm + sex + species - 1"),
  c("penguins", "body_mass_g ~ 0 + bill_depth_mm:sex + species:sex"),
  c("penguins", "body_mass_g ~ species * island"),
  c("penguins", "body_mass_g ~ factor(year) * sex + (species + sex)/bill_depth_mm"),
  c("penguins", "body_mass_g ~ ns(flipper_length_mm, 3) * sex", "bill_depth_mm")
)

describe <- function(case) {
  path <- sprintf("resources/linexplorer_resources/samples/%s.csv", case[1])
  data <- read.csv(path, na.strings = "")
  weights <- if (length(case) > 2) str2lang(case[3])
  fit <- eval(bquote(lm(.(as.formula(case[2])), data, weights = .(weights))))
  report <- summary(fit)
  sequential <- head(anova(fit), -1)
  is_full <- !anyNA(coef(fit))
  is_ordinary <- is_full && attr(terms(fit), "intercept") && fit$rank > 1
  # sandwich squares the condition number, and is no oracle where that is large.
  is_tame <- is_full && kappa(scale(model.matrix(fit), center = FALSE), exact = TRUE) < 2000
  first <- function(values) unname(head(values, 4))
  new <- data[c(2, 9, 17), ]
  new_weights <- if (is.null(weights)) 1 else eval(weights, new)
  interval <- function(kind) unname(predict(fit, new, interval = kind, weights = new_weights))
  values <- list(
    terms = names(coef(fit)), coef = unname(coef(fit)), se = unname(sqrt(diag(vcov(fit)))),
    low = unname(confint(fit)[, 1]), sigma = report$sigma, r2 = report$r.squared,
    adjusted_r2 = report$adj.r.squared, f = unname(report$fstatistic[1]), aic = AIC(fit),
    bic = BIC(fit), anova_df = sequential$Df, anova_sequential_ss = sequential$`Sum Sq`,
    anova_partial_ss = if (is_ordinary) head(Anova(fit)$`Sum Sq`, -1),
    durbin_watson = sum(diff(weighted.residuals(fit))^2) / deviance(fit),
    leave_one_out_error = sqrt(mean(rstandard(fit, type = "predictive")^2))
  )
  list(
    sample = case[1], formula = case[2], weights = if (!is.null(weights)) case[3],
    values = Filter(length, values),
    rows = list(
      fitted = first(fitted(fit)), residuals = first(resid(fit)), leverage = first(hatvalues(fit)),
      studentized = first(rstudent(fit)), cooks_distance = first(cooks.distance(fit)),
      dffits = first(dffits(fit))
    ),
    dfbetas = unname(dfbetas(fit)[3, ]),
    robust = if (is_tame) sapply(paste0("HC", 0:3), simplify = FALSE,
                                 function(kind) unname(sqrt(diag(vcovHC(fit, kind))))),
    robust_f = if (is_tame && is_ordinary) linearHypothesis(
      fit, diag(fit$rank)[-1, , drop = FALSE], vcov. = vcovHC(fit, "HC3"))$F[2],
    breusch_pagan = if (is_ordinary && is.null(weights)) unname(bptest(fit)$statistic),
    # R's predict() works a nested scale() out afresh from the new rows.
    predicted = if (is_full && !grepl("I(scale", case[2], fixed = TRUE))
      cbind(interval("confidence"), interval("prediction")[, 2:3])
  )
}

lines <- sapply(cases, function(case) jsonlite::toJSON(
  Filter(length, describe(case)), digits = I(12), auto_unbox = TRUE, na = "null"))
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "tests/backend/r_values.json")
