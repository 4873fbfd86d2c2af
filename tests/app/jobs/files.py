"""The files that a chemist and an analyst bring, with the values that went into them."""

import numpy as np
import polars as pl
import xlsxwriter

LEVELS = 0.5, 1, 2, 5, 10, 25, 50, 100
UNKNOWNS = {"QC low": 1.5, "P-101": 3.8, "P-102": 17.0, "P-103": 42.0, "QC high": 80, "P-104": 130}
REGIONS = "East", "North", "South", "West"


def write_workbook(path, seed, slope, spoiled=None):
    """Standards in triplicate, then unknowns in duplicate. Returns (sample, x, y) for each row."""
    rng = np.random.default_rng(seed)
    rows = [(f"Std {k}", x, x) for k, x in enumerate(LEVELS, 1) for _ in range(3)]
    rows += [(name, None, x) for name, x in UNKNOWNS.items() for _ in range(2)]
    rows = [[k, x, round(40 + slope * t * (1 + 0.02 * rng.normal()), 1)] for k, x, t in rows]
    rows[1][2] = "<LOD"
    if spoiled is not None:
        rows[spoiled][2] = round(0.72 * rows[spoiled][2], 1)
    with xlsxwriter.Workbook(path) as book:
        sheet, bold = book.add_worksheet("Run"), book.add_format({"bold": True})
        sheet.merge_range("A1:D1", "Caffeine in plasma by HPLC-UV", bold)
        sheet.write_row("A2", ["Analyst:", "M. Okafor"])
        sheet.write_row("A3", ["Column:", "C18, 150 × 4.6 mm"])
        sheet.write_row("A5", ["Injection", "Sample", "Concentration", "Peak area"], bold)
        sheet.write_row("A6", [None, None, "ng/mL", "mAU·s"])
        for i, row in enumerate(rows):
            sheet.write_row(6 + i, 0, [i + 1, *row])
    return rows


def house_sales(n, seed):
    """30 columns. The sales at a fifth, a half and four fifths of the way have wrong prices."""
    rng = np.random.default_rng(seed)

    def pick(*labels):
        return pl.Series(labels).gather(rng.integers(len(labels), size=n))

    def count(low, high):
        return rng.integers(low, high + 1, n)

    def measure(mean, sd, decimals=1):
        return rng.normal(mean, sd, n).round(decimals)

    sales = {
        "sale_id": "S" + pl.Series(np.arange(n) + 1_000_000 * (seed + 1)).cast(pl.String),
        "sold": pl.Series(count(18262, 20088)).cast(pl.Date),
        "region": pick(*REGIONS),
        "kind": pick("flat", "terrace", "semi", "detached"),
        "status": pick("completed", "completed", "completed", "completed", "withdrawn"),
        "agent": pick(*(f"Agent {k:02}" for k in range(60))),
        "heating": pick("gas", "electric", "heat pump", None),
        "garden": pick("yes", "no"),
        "area": np.exp(measure(4.5, 0.35, 6)).round(1),
        "plot": np.exp(measure(5.5, 0.7, 6)).round(),
        "age": count(0, 120),
        "rooms": count(1, 9),
        "baths": count(1, 3),
        "floors": count(1, 4),
        "parking": count(0, 3),
        "station_km": rng.gamma(2, 1.2, n).round(2),
        "school_km": rng.gamma(2, 0.5, n).round(2),
        "centre_km": rng.gamma(3, 3, n).round(1),
        "noise_db": measure(52, 6),
        "energy": measure(65, 12, 0),
        "crime": rng.gamma(4, 8, n).round(1),
        "income": np.exp(measure(10.5, 0.3, 6)).round(),
        "rate": measure(3.5, 0.8, 2),
        "photos": count(3, 40),
        "viewings": rng.poisson(9, n),
        "days_listed": rng.poisson(45, n),
        "latitude": measure(52.4, 0.9, 5),
        "longitude": measure(-1.5, 0.8, 5),
        "listed": pl.Series(count(18200, 20000)).cast(pl.Date),
    }
    wrong = [n // 5, n // 2, 4 * n // 5]
    sales["area"][wrong] = 900, 1100, 12
    sales["status"] = sales["status"].scatter(wrong, "completed")
    region = sales["region"].cast(pl.Enum(REGIONS)).to_physical().to_numpy()
    size = np.log(sales["area"])
    log_price = 8.2 + (0.85 + 0.04 * region) * size - 0.002 * sales["age"]
    log_price += rng.normal(size=n) * (0.1 + 0.03 * region) - 0.03 * sales["station_km"]
    log_price[wrong] += -4.6, -4.6, 4.6
    sales["price"] = np.exp(log_price).round(-2).astype(int)
    gaps = {name: rng.random(n) < 0.02 for name in ("area", "age", "energy", "income")}
    for gap in gaps.values():
        gap[wrong] = False
    return pl.DataFrame(sales).with_columns(
        pl.when(~pl.Series(gap)).then(name).alias(name) for name, gap in gaps.items()
    )
