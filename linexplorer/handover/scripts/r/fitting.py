"""Fitting with lm, rlm, rq and glmnet."""

import numpy as np

from linexplorer.handover.scripts import fitting
from linexplorer.handover.scripts.matrix import write_matrix
from linexplorer.handover.scripts.r.syntax import R, is_speakable
from linexplorer.model.arithmetic import evaluate
from linexplorer.model.bases import Basis, Levels, Orthogonal, Spline
from linexplorer.model.expression import Expression, Name
from linexplorer.model.formula import write_formula
from linexplorer.model.parser import parse_formula
from linexplorer.model.variables import resolve
from linexplorer.regression import Regression


def write_fit(syntax: R, fit: Regression, screening: list[str]) -> list[str]:
    method, weights = fitting.method_of(fit), fit.design.weights
    is_penalised = method in ("ridge", "lasso")
    needs_basis = method in ("huber", "quantile") and fitting.is_ill_conditioned(fit)
    if has_formula := _suits_a_formula(fit) and not needs_basis:
        lines, formula = [*screening, *_factors(syntax, fit)], _formula(syntax, fit)
        model = [formula, "data = data"]
        model += [f"weights = {syntax.value_of(weights)}"] if weights else []
        if is_penalised:
            lines += [syntax.call("X <- model.matrix(", model[:2]), *_vectors(syntax, fit)]
    else:
        matrix = write_matrix(fit, syntax)
        if list(matrix.columns.values()) == ["1"]:
            matrix.columns[next(iter(matrix.columns))] = "rep(1, nrow(data))"
        numeric = "" if fit.model.intercept else "1 * "  # indicators alone would stay logical
        lines = [*matrix.learning, *screening, *matrix.preparing, *fitting.remarks(fit)]
        lines.append(syntax.named(f"X <- {numeric}with(data, cbind(", matrix.columns, "))"))
        lines += _vectors(syntax, fit)
        lines += [fitting.ORTHONORMAL, "basis <- qr(X, tol = 0)"] * needs_basis
        model = [
            f"y ~ 0 + {'qr.Q(basis)' if needs_basis else 'X'}",
            *["weights = w"] * bool(weights),
        ]
    writers = {"ols": _least_squares, "huber": _huber, "quantile": _quantile}
    lines += _penalised(syntax, fit) if is_penalised else writers[method](syntax, fit, model)
    if needs_basis:
        lines[-1] = "table <- cbind(estimate = backsolve(qr.R(basis), coef(fit)))"
    lines += ["rownames(table) <- colnames(X)"] * (is_penalised or not has_formula)
    prints_as_it_is = all("\\" not in c.label and c.label.isprintable() for c in fit.design.columns)
    return [
        *lines,
        "",
        *fitting.expected(fit, syntax),
        "if (!isTRUE(all(abs(table[, 1] - expected) <= 1e-8 + 1e-5 * abs(expected))))",
        f"  warning({syntax.string(fitting.DIFFERENT)})",
        "",
        "print(table, digits = 10, width = 200)"
        if prints_as_it_is
        else 'write.table(signif(table, 10), quote = FALSE, sep = "\\t", col.names = NA)',
    ]


def _suits_a_formula(fit: Regression) -> bool:
    """R stops at a single level, judges redundancy otherwise, and learns bases from fewer rows."""
    is_whole = not fit.observations.left_out
    return (
        all(map(is_speakable, fit.model.inputs))
        and not np.isnan(fit.coef).any()
        and (is_whole or "scale(" not in f"{fit.model.formula} {fit.model.weights}")
        and all(_is_as_in_r(family, fit, is_whole) for family in fit.design.families)
    )


def _is_as_in_r(family: Basis, fit: Regression, is_whole: bool) -> bool:
    source, observations = family.source, fit.observations
    match family:
        case Orthogonal():
            return is_whole
        case Spline():
            x = evaluate(source, observations.values)[observations.rows]
            return np.array_equal(
                np.quantile(x, np.linspace(0, 1, len(family.knots))), family.knots
            )
        case Levels():
            kind = observations.table.column(source.name).kind if isinstance(source, Name) else ""
            is_sorted = kind != "date" and bool((np.diff(family.codes) > 0).all())
            return len(family.labels) > 1 and (kind == "text" or is_sorted)
    return True


def _factors(syntax: R, fit: Regression) -> list[str]:
    """The first level is the reference."""
    return [
        syntax.call(
            f"{syntax.column(name)} <- factor(",
            [syntax.column(name), f"levels = {syntax.values(levels.labels)}"],
        )
        for name, levels in fit.design.categories.items()
        if not syntax.table.column(name).is_numeric
    ]


def _formula(syntax: R, fit: Regression) -> str:
    model = fit.model
    text = model.formula
    if any(name not in model.inputs for s in _sides(text, syntax) for name in s.inputs):
        text = write_formula(model.response, model.terms, model.intercept)  # one was taken away
    return " ~ ".join(map(syntax.value_of, _sides(text, syntax)))


def _sides(formula: str, syntax: R) -> list[Expression]:
    return [resolve(side, syntax.table) for side in parse_formula(formula)]


def _vectors(syntax: R, fit: Regression) -> list[str]:
    weights = fit.design.weights
    response = f"y <- {syntax.within(fit.design.response.source)}"
    return [response, *([f"w <- {syntax.within(weights)}"] if weights else []), ""]


def _least_squares(syntax: R, fit: Regression, model: list[str]) -> list[str]:
    level, robust = syntax.number(fit.model.level), fit.model.se
    lines = []
    if fitting.is_ill_conditioned(fit):
        lines.append("# By default R drops a column that is merely ill-conditioned.")
        model = [*model, "tol = 1e-15"]
    lines.append(syntax.call("fit <- lm(", model))
    if not robust:
        return [*lines, f"table <- cbind(coef(summary(fit)), confint(fit, level = {level}))"]
    correction = {
        "HC1": " * sqrt(nobs(fit) / df.residual(fit))",
        "HC2": " / sqrt(1 - hatvalues(fit))",
        "HC3": " / (1 - hatvalues(fit))",
    }.get(robust, "")
    weights = " * weights(fit)" * bool(fit.design.weights)
    return [
        *lines,
        "",
        f'# Robust standard errors, as sandwich::vcovHC(fit, "{robust}") gives them.',
        f"scores <- model.matrix(fit) * residuals(fit){weights}{correction}",
        "se <- sqrt(colSums((scores %*% summary(fit)$cov.unscaled)^2))",
        "estimate <- coef(fit)",
        f"reach <- qt((1 + {level}) / 2, df.residual(fit)) * se",
        "p <- 2 * pt(-abs(estimate / se), df.residual(fit))",
        "table <- cbind(estimate, se, t = estimate / se, p)",
        "table <- cbind(table, low = estimate - reach, high = estimate + reach)",
    ]


def _huber(syntax: R, fit: Regression, model: list[str]) -> list[str]:
    arguments = [*model, "k = 1.345", "acc = 1e-12", "maxit = 2000"]
    return [syntax.call("fit <- MASS::rlm(", arguments), "table <- coef(summary(fit))"]


def _quantile(syntax: R, fit: Regression, model: list[str]) -> list[str]:
    arguments = [*model, f"tau = {syntax.number(fit.method.quantile)}"]
    return [
        "# Where several fits are equally good, rq may find another of them.",
        syntax.call("fit <- quantreg::rq(", arguments),
        'table <- coef(summary(fit, se = "ker"))',
    ]


def _penalised(syntax: R, fit: Regression) -> list[str]:
    intercept = fit.model.intercept
    lines = [
        *fitting.penalty_lines(fit, syntax),
        "w <- w / sum(w)" if fit.design.weights else "w <- rep(1 / length(y), length(y))",
    ]
    if intercept:
        lines += [
            "slopes <- X[, -1, drop = FALSE]",
            "centre <- colSums(w * slopes)",
            "Z <- sweep(slopes, 2, centre)",
        ]
    columns = "Z" if intercept else "X"
    lines.append(f"size <- sqrt(colSums(w * {columns}^2))")
    if fit.ordinary.rank < len(fit.coef):
        lines.append(
            f"size[size <= {'1e-12 * abs(centre)' if intercept else 0}] <- Inf  # constant"
        )
    lines.append(f'Z <- sweep({columns}, 2, size, "/")')
    if fit.method.name == "ridge":
        lines.append(
            "b <- solve(crossprod(Z, w * Z) + penalty * diag(ncol(Z)), crossprod(Z, w * y))"
        )
    else:
        padded = "Z" if len(fit.coef) - intercept > 1 else "cbind(Z, 0)"  # glmnet wants two
        options = ["lambda = penalty", "standardize = FALSE", "thresh = 1e-20", "maxit = 1e7"]
        options += ["intercept = FALSE"] * (not intercept)
        lines.append(syntax.call("fit <- glmnet::glmnet(", [padded, "y", "weights = w", *options]))
        lines.append("b <- fit$beta[seq_along(size), 1]")
    estimates = "c(sum(w * y) - sum(centre * b), b)" if intercept else "b"
    return [*lines, "b <- c(b) / size", f"table <- cbind(estimate = {estimates})"]
