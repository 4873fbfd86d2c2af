"""A sentence on each statistic, found by the ways in which its name is written."""

import re
from functools import cache

# Where two patterns match at one place, the earlier wins.
MEANINGS = {
    r"Adj(usted|\.) R²": "Adjusted R² is R² marked down for each coefficient that was spent on it.",
    r"uncentred R²": "Uncentred R² is the share of y's squared distance from zero that the fit explains.",
    r"R²": "R² is the share of the variation in y that the fit explains, from 0 to 1.",
    r"^n\b(?= =|$)": "n is the number of rows that the fit uses.",
    r"RSS/n\b": "RSS/n is the σ² under which the data is likeliest; it is a little too small on average.",
    r"RSS/\(n − p\)": "RSS/(n − p) estimates σ² without bias, by allowing for the p coefficients fitted.",
    r"RSS|Σe²|‖e‖²": "The residual sum of squares adds up the squared gaps between y and the line.",
    r"Σ\|e\|": "The absolute error adds up the gaps between y and the line, without squaring them.",
    r"σ̂": "σ̂ estimates the standard deviation of the errors: the typical size of a residual.",
    r"^Estimate$|^Coefficient( of|$)": "A coefficient is the change in the fitted y for one unit more of its term, the others held still.",
    r"Coefficient × SD": "This is the change in the fitted y for one standard deviation more of the term.",
    r"^Change$|Δ": "This is how far the drag has moved the estimate.",
    r"HC\d error": "A robust standard error stays right when the errors differ in variance.",
    r"within 1 SE|one-standard-error": "This is the simplest model whose error is within one standard error of the least.",
    r"Std\. error|s\.e\.": "A standard error is how much an estimate would typically differ from sample to sample.",
    r"^t$": "t is the estimate divided by its standard error.",
    r"^p(?= [=<]|$)|p-value|(?<=\s\s)p(?= [=<])": "p is the chance of a result at least this extreme if there were no true effect.",
    r"Lack of fit": "Lack of fit compares the scatter about the model with that among repeated rows.",
    r"^F$|F\(\d": "F compares the variation that terms explain with what is left, each per degree of freedom.",
    r"^df$": "Degrees of freedom count the coefficients that a term uses, or the rows left to spare.",
    r"New (low|high)|for a new (observation|point)": "A prediction interval holds a single new observation that often.",
    r"Mean (low|high)|for the mean": "This interval holds the true mean of y at those predictors that often.",
    r"cover the truth": "Coverage is the share of the samples whose interval holds the true value.",
    r"% (confidence )?ellipse": "In repeated samples, such an ellipse holds the true pair of coefficients that often.",
    r"% (low|high|interval)|^Interval$": "In repeated samples, a confidence interval holds the true value that often.",
    r"Sequential SS": "The sequential sum of squares is what a term explains beyond those before it.",
    r"Partial SS": "The partial sum of squares is what a term explains beyond all that do not contain it.",
    r"standardised residual": "A standardised residual is a residual divided by its own standard error.",
    r"^Standardised$": "A standardised coefficient counts both the term and y in standard deviations.",
    r"studentized": "A studentized residual is measured against the σ̂ of all the other rows.",
    r"VIF": "The variance inflation factor is how many times the other terms multiply an estimate's variance.",
    r"log-likelihood|ℓ": "The log-likelihood is the log of how probable the data is, given the model and Normal errors.",
    r"AIC": "AIC weighs fit against the number of coefficients; on the same rows, lower is better.",
    r"BIC": "BIC is like AIC, but charges more for each coefficient as the rows increase.",
    r"\bCp\b": "Mallows's Cp estimates the error of prediction; a good model has it low, near its size.",
    r"Leave-one-out": "The leave-one-out error is the typical miss in predicting a row from all the others.",
    r"\bCV\b|cross-validated": "Cross-validation measures the error on each part of the rows while it is left out of the fit.",
    r"Test MSE|held.out": "The held-out error is measured on rows that the fit has never seen.",
    r"\btraining\b": "The training error is measured on the fitted rows themselves, and so flatters.",
    r"mean squared error|\bMSE\b": "The mean squared error is the average squared miss: bias² and variance together.",
    r"Condition number": "The condition number grows as the columns near dependence; above 30 is often called high.",
    r"Durbin–Watson": "Durbin–Watson is near 2 when neighbouring rows have unrelated errors.",
    r"Breusch–Pagan": "Breusch–Pagan tests whether the errors' variance changes with the predictors.",
    r"\btrace\b": "The trace adds up the leverages, and equals the number of coefficients.",
    r"leverage": "Leverage is how much a row's own y weighs in its fitted value.",
    r"Cook's distance|^D =": "Cook's distance is how far all the fitted values move when the row is left out.",
    r"Normal quantile": "A Normal quantile is where a residual of that rank would lie if the errors were Normal.",
    r"\bbias": "Bias is how far an estimate is from the truth on average.",
    r"^variance": "Variance is the mean squared distance of an estimate from its own average.",
    r"^noise": "Noise is the variance of the errors, which no model can predict.",
    r"λ[₁₂]": "These eigenvalues of the Hessian say how sharply the bowl curves along its axes.",
    r"λ": "The penalty λ sets how strongly the coefficients are pulled towards zero.",
    r"gradient|−2Xᵀ": "The gradient points to where the sum of squares rises fastest; at the fit it is zero.",
    r"θ": "θ is the angle between y and ŷ; the smaller it is, the better the fit.",
    r"Xᵀ(W)?e = 0": "The normal equations say that the residuals are at right angles to every column.",
    r"‖y‖²": "‖y‖² is the sum of the squared responses.",
    r"‖ŷ‖²": "‖ŷ‖² is the sum of the squared fitted values.",
    r"‖β̂ − β‖": "This is the distance from the estimated coefficients to the true ones.",
    r"\btotal$": "The total sum of squares is the variation of y about its mean.",
    r"\bexplained$": "The explained sum of squares is the variation of the fitted values about that mean.",
    r"correlation|\br\b(?= [·=])": "A correlation, from −1 to 1, is how closely two things follow a straight line together.",
    r"\bsd\b": "A standard deviation is the typical distance of values from their mean.",
    r"Mean residual": "The mean residual is how far the points lie above the line on average.",
    r"^Residual$|residual$": "A residual is an observed y less its fitted value.",
    r"^(Fitted|Predicted)\b|^ŷ =": "A fitted value, ŷ, is what the model predicts for a row.",
}


def explain(text: str) -> list[str]:
    """A sentence for each statistic that the text names.

    >>> [sentence.split()[0] for sentence in explain("Adjusted R² = 0.31     σ̂ = 2")]
    ['Adjusted', 'σ̂']
    """
    sentences = list(MEANINGS.values())
    found = _names().finditer(text.replace("\u00a0", " ").strip())
    return list(dict.fromkeys(sentences[int(str(match.lastgroup)[1:])] for match in found))


@cache
def _names() -> re.Pattern[str]:
    """Words may begin a sentence, but abbreviations keep their case."""
    groups = (
        f"(?P<g{k}>{f'(?i:{name})' if name.islower() and len(name) > 4 else name})"
        for k, name in enumerate(MEANINGS)
    )
    return re.compile("|".join(groups))
